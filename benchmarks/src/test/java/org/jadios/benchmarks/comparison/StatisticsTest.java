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
        assertThat(Figure.SPEED.bounded(2).verdict(result)).isEqualTo("Speed: **1.5** (2)");
        assertThat(Figure.SPEED.bounded(1.5).verdict(result)).isEqualTo("Speed: 1.5 (1.5)");
        assertThat(Figure.OVER_LOOP.bounded(1.2).verdict(result)).isEqualTo("Time over loop: **1.25** (1.2)");
        assertThat(Figure.MEDIAN.bounded(3000).verdict(result)).isEqualTo("Milliseconds: 2000 (3000)");
    }

    @Test
    void aTargetIsNotMetByLeavingThePeerOut() {
        RowResult alone = new RowResult(ROW, List.of(score(Implementation.JADIOS, 2)));
        assertThat(Figure.SPEED.bounded(2).verdict(alone)).isEqualTo("Speed: not measured");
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
        assertThat(Figure.FIRST_SPEED.bounded(1).verdict(result)).isEqualTo("First speed: **0.5** (1)");
        assertThat(Figure.SPEED.bounded(1).verdict(result)).isEqualTo("Speed: 2 (1)");
    }

    @Test
    void theSummaryShowsEachFigureBesideItsGoal() {
        RowResult result = new RowResult(
                ROW,
                List.of(
                        score(Implementation.JADIOS, 0.2).withFirstCalls(List.of(0.3), List.of(0.05)),
                        score(Implementation.ADIOS2, 0.3).withFirstCalls(List.of(0.6), List.of(0.0)),
                        score(Implementation.PLAIN_LOOP, 0.25).withFirstCalls(List.of(0.26), List.of(0.0))));
        assertThat(ResultTables.summary(List.of(result)).toString().replaceAll(" +", " "))
                .endsWith("| 200 | 300 | 250 | **1.5** (2) | 0.8 (1.15) | 300 (50) | 600 | 260 | 2 (1.5) | |\n");
    }

    private static ContestantResult score(Implementation implementation, double seconds) {
        return new ContestantResult(
                new Contestant(implementation, Map.of()), new Measurements(List.of(seconds)), ResourceUsage.UNKNOWN);
    }
}
