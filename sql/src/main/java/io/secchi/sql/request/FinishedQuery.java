package io.secchi.sql.request;

import io.secchi.catalog.SecchiException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A query that has ended, whether it was answered, refused or abandoned.
 *
 * @param query as it arrived, so one that was refused for its length has that length
 * @param rowCount the rows that were delivered
 * @param failure what its user was told; {@code CANCELLED} if they left before its end
 */
public record FinishedQuery(
    Query query,
    Session session,
    Instant startedAt,
    Duration duration,
    long rowCount,
    Optional<SecchiException> failure) {}
