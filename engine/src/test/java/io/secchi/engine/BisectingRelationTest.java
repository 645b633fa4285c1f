package io.secchi.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.secchi.table.TableSchema;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BisectingRelationTest {
  private static final List<Measurement<?>> MANY =
      IntStream.range(0, 30_000)
          .<Measurement<?>>mapToObj(n -> new Measurement.Count(new Condition.Sql("c" + n)))
          .toList();

  @Test
  void aFewFaultsAmongManyFailAlone() {
    List<Measurement<?>> broken = List.of(MANY.get(7), MANY.get(12_345), MANY.get(29_999));

    MeasurementResults results =
        new Failing(scanned -> broken.stream().anyMatch(scanned::contains)).measure(MANY);

    assertThat(MANY.stream().filter(one -> !results.has(one))).isEqualTo(broken);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aFaultOfNoSingleMeasurementEndsTheSearchAndLeavesNoneOpen(int mostThatFit) {
    Failing relation = new Failing(scanned -> scanned.size() > mostThatFit);

    MeasurementResults results = relation.measure(MANY);

    assertThat(relation.scans).isLessThan(3 * BisectingRelation.MOST_FAILED_SCANS);
    assertThat(MANY).allMatch(one -> results.has(one) != results.failure(one).isPresent());
    MeasurementResults.Failure last = results.failure(MANY.get(29_999)).orElseThrow();
    assertThat(last.reason()).contains("the limit of 500 failed scans");
    assertThat(last.detail()).contains("the cause");
  }

  private static final class Failing extends BisectingRelation<String> {
    private final Predicate<List<Measurement<?>>> fails;
    private int scans;

    Failing(Predicate<List<Measurement<?>>> fails) {
      this.fails = fails;
    }

    @Override
    public TableSchema schema() {
      throw new UnsupportedOperationException();
    }

    @Override
    public MeasurementResults measure(Collection<Measurement<?>> measurements) {
      return measure(measurements, unused -> Optional.empty());
    }

    @Override
    protected Optional<String> scan(List<Measurement<?>> measurements, MeasurementResults results) {
      scans++;
      if (fails.test(measurements)) {
        return Optional.of("the cause");
      }
      measurements.forEach(one -> results.put((Measurement.Count) one, 0L));
      return Optional.empty();
    }

    @Override
    protected boolean recover(String failure) {
      return false;
    }

    @Override
    protected Optional<MeasurementResults.Failure> explain(
        Measurement<?> measurement, String failure) {
      return Optional.of(new MeasurementResults.Failure("It failed.", Optional.of(failure)));
    }
  }
}
