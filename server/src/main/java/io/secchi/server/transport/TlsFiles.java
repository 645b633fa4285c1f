package io.secchi.server.transport;

import java.nio.file.Path;

/**
 * What a server proves itself with, in PEM.
 *
 * @param certificate the server's own certificate, and after it those of its issuers
 */
public record TlsFiles(Path certificate, Path key) {}
