package org.jadios.core.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Polls slow down while nothing happens, unless the user has chosen their interval. */
class PollDeadlineTest {
    private static Duration pauseAfter(long idleMillis, Duration interval) {
        return Duration.ofNanos(new PollDeadline(Duration.ofDays(1), interval, 0).pauseAt(idleMillis * 1_000_000));
    }

    @ParameterizedTest
    @CsvSource({"0, 10", "80, 10", "400, 50", "8000, 1000", "3600000, 1000"})
    void thePauseGrowsWithTheIdleTimeUpToASecond(long idleMillis, long pauseMillis) {
        assertThat(pauseAfter(idleMillis, null)).hasMillis(pauseMillis);
    }

    @Test
    void aChosenIntervalStays() {
        assertThat(pauseAfter(3_600_000, Duration.ofMillis(5))).hasMillis(5);
        assertThat(pauseAfter(0, Duration.ofSeconds(7))).hasSeconds(7);
    }
}
