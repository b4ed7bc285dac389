package org.jadios.benchmarks.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.jadios.benchmarks.comparison.PerformanceTarget.Figure;
import org.junit.jupiter.api.Test;

class StatisticsTest {
    private static final BenchmarkRow ROW = BenchmarkRows.all(true).get(0);

    @Test
    void anOutlierMovesNeitherMedianNorSpread() {
        Measurements samples = new Measurements(List.of(1000.0, 9.0, 10.0, 8.0, 11.0));
        assertThat(samples.median()).isEqualTo(10);
        assertThat(samples.spread()).isEqualTo(0.2);
        assertThat(samples.quantile(1)).isEqualTo(1000);
    }

    @Test
    void theMedianOfAnEvenCountLiesBetweenTheMiddleValues() {
        assertThat(new Measurements(List.of(4.0, 1.0, 2.0, 8.0)).median()).isEqualTo(3);
        assertThat(new Measurements(List.of(7.0)).median()).isEqualTo(7);
    }

    @Test
    void targetsAreJudgedAgainstEachSidesFastestEntrant() {
        RowResult result = new RowResult(
                ROW,
                List.of(
                        score(Implementation.JADIOS, 2),
                        score(Implementation.ADIOS2, 9),
                        score(Implementation.ADIOS2, 3),
                        score(Implementation.PLAIN_LOOP, 1.6),
                        score(Implementation.PLAIN_LOOP, 4)));
        assertThat(Figure.SPEED.bounded(2).verdict(result)).isEqualTo("speed at least 2x: **missed** (1.5x)");
        assertThat(Figure.SPEED.bounded(1.5).verdict(result)).isEqualTo("speed at least 1.5x: met (1.5x)");
        assertThat(Figure.OVER_LOOP.bounded(1.2).verdict(result))
                .isEqualTo("time over loop at most 1.2x: **missed** (1.25x)");
        assertThat(Figure.MEDIAN.bounded(3000).verdict(result)).isEqualTo("median at most 3000 ms: met (2000 ms)");
    }

    @Test
    void aTargetIsNotMetByLeavingThePeerOut() {
        RowResult alone = new RowResult(ROW, List.of(score(Implementation.JADIOS, 2)));
        assertThat(Figure.SPEED.bounded(2).verdict(alone)).isEqualTo("speed at least 2x: not measured");
    }

    @Test
    void firstCallsAreJudgedApartFromWarmRounds() {
        List<Double> setup = List.of(0.0);
        RowResult result = new RowResult(
                ROW,
                List.of(
                        score(Implementation.JADIOS, 1).withFirstCalls(List.of(8.0, 100.0, 7.0), setup),
                        score(Implementation.ADIOS2, 2).withFirstCalls(List.of(6.0), setup),
                        score(Implementation.ADIOS2, 3).withFirstCalls(List.of(4.0), setup)));
        assertThat(Figure.FIRST_SPEED.bounded(1).verdict(result))
                .isEqualTo("first speed at least 1x: **missed** (0.5x)");
        assertThat(Figure.SPEED.bounded(1).verdict(result)).isEqualTo("speed at least 1x: met (2x)");
    }

    private static ContestantResult score(Implementation implementation, double seconds) {
        return new ContestantResult(
                new Contestant(implementation, Map.of()), new Measurements(List.of(seconds)), ResourceUsage.UNKNOWN);
    }
}
