package org.jadios.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.config.Settings.Durability;
import org.jadios.core.config.Settings.Strategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static Settings set(String... pairs) {
        IoConfig config = new IoConfig("sim", 0, List.of());
        for (int i = 0; i < pairs.length; i += 2) {
            config.setParameter(pairs[i], pairs[i + 1]);
        }
        return config.settings();
    }

    @Test
    void defaultsAreSafeAndNeverWait() {
        set("Checksums", "Off", "OpenTimeoutSecs", "5");
        Settings settings = Settings.DEFAULTS;
        assertThat(settings.checksums()).isTrue();
        assertThat(settings.verifyChecksums()).isTrue();
        assertThat(settings.openTimeout()).isZero();
        assertThat(settings.pollInterval()).isEmpty();
        assertThat(settings.keptSteps(7)).isEqualTo(7);
        assertThat(settings.aggregators(8)).isZero();
        assertThat(settings.selectedSteps()).isEmpty();
        assertThat(settings.maxBufferSize()).isEmpty();
    }

    @Test
    void eachKeyReachesItsGetter() {
        assertThat(set("NumSubFiles", "3").subfiles()).isEqualTo(3);
        assertThat(set("StripeSize", "1MB").stripeSize()).isEqualTo(1 << 20);
        assertThat(set("StripeSize", "0").stripeSize()).isEqualTo(4096);
        assertThat(set("AggregationType", "twolevelSHM").strategy()).isEqualTo(Strategy.RELAYED);
        assertThat(set("AggregationType", "TwoLevelShm", "AggregationType", "Auto")
                        .strategy())
                .isEqualTo(Strategy.DIRECT);
        assertThat(set("AsyncWrite", "Guided").asyncWrite()).isTrue();
        assertThat(set("AsyncWrite", "true", "AsyncWrite", "sync").asyncWrite()).isFalse();
        assertThat(set("StatsLevel", "0").minMax()).isFalse();
        assertThat(set("StatsLevel", "5").minMax()).isTrue();
        assertThat(set(" threads ", " 4.0 ").threads()).isEqualTo(4);
        assertThat(set("MaxOpenFilesAtOnce", "4294967295").maxOpenFiles()).isEqualTo(Integer.MAX_VALUE);
        assertThat(set("OpenTimeoutSecs", "1.5").openTimeout()).hasMillis(1500);
        assertThat(set("OpenTimeoutSecs", "9", "OpenTimeoutSecs", "-1").openTimeout())
                .isZero();
        assertThat(set("OpenTimeoutSecs", "3.4e38").openTimeout()).isEqualTo(Duration.ofDays(36500));
        assertThat(set("BeginStepPollingFrequencySecs", "0").pollInterval()).contains(Duration.ofMillis(1));
        assertThat(set("Checksums", "OFF").checksums()).isFalse();
        assertThat(set("VerifyChecksums", "no").verifyChecksums()).isFalse();
        assertThat(set("Durability", "step").durability()).isEqualTo(Durability.STEP);
        assertThat(set("SpillDirectory", "a b/c").spillDirectory()).contains(Path.of("a b/c"));
        assertThat(set("IgnoreFlattenSteps", "1").ignoreFlatten()).isTrue();
    }

    @Test
    void theMostSpecificAggregatorKeyWins() {
        assertThat(set("NumSubFiles", "3").aggregators(8)).isEqualTo(3);
        assertThat(set("NumSubFiles", "3", "AggregatorRatio", "4").aggregators(8))
                .isEqualTo(2);
        assertThat(set("SubStreams", "5", "AggregatorRatio", "4").aggregators(8))
                .isEqualTo(5);
        assertThat(set("NumAggregators", "128").aggregators(8)).isEqualTo(8);
        assertThat(set("AggregatorRatio", "128").aggregators(8)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "4096,4096",
        "16Kb,16384",
        "16MiB,16777216",
        "4GB,4294967296",
        "10Gb,10737418240",
        "0.5 gb,536870912",
        "2M,2097152",
        "7b,7",
        "1e3,1000",
        "18446744073709551615,9223372036854775807"
    })
    void readsSizes(String text, long bytes) {
        assertThat(set("MaxBufferSize", text).maxBufferSize()).hasValue(bytes);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "1,1", "10,10", "2147483647,10", "-1,10", "-2,9", "-11,0", "-99999999999999999999,0"})
    void keepsStepsOfTen(String value, long kept) {
        assertThat(set("AppendAfterSteps", value).keptSteps(10)).isEqualTo(kept);
    }

    @ParameterizedTest
    @CsvSource({"0 6 3 2,0 2 3 6", "1:5,1 2 3 4 5", "9:N,9 10 11", "1:8:3,1 4 7", "0:n:4  7:n:3,0 4 7 8 10"})
    void selectsStepsOfTwelve(String value, String steps) {
        assertThat(LongStream.range(0, 12)
                        .filter(set("SelectSteps", value).selectedSteps().orElseThrow())
                        .mapToObj(Long::toString))
                .containsExactly(steps.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '=', textBlock = """
            NumAggregators = two
            NumAggregators = -1
            NumAggregators = 1.5
            NumAggregators = 4k
            NumAggregators = ''
            Threads = 100000
            StripeSize = 4 parsecs
            StripeSize = 1TB
            MaxBufferSize = 1.024
            MaxBufferSize = 1e999999999
            OpenTimeoutSecs = 0,5
            OpenTimeoutSecs = NaN
            OpenTimeoutSecs = 5 min
            BeginStepPollingFrequencySecs = -1
            AggregationType = Shm
            Durability = On
            Checksums = maybe
            SelectSteps = 1,2
            SelectSteps = 5:1
            SelectSteps = 0:n:0
            SelectSteps = -1
            """)
    void refusesABadValue(String key, String value) {
        assertThatThrownBy(() -> set(key, value))
                .isInstanceOf(UsageException.class)
                .hasMessageStartingWith("IO 'sim': " + key + " is '" + value + "', but must be ");
    }

    @ParameterizedTest
    @CsvSource({"BurstBufferPath,/nvme", "FlattenSteps,On", "node-local,true", "DataFileTransport,awssdk", "S3Bucket,b"
    })
    void refusesAPromiseThatItWouldBreak(String key, String value) {
        assertThatThrownBy(() -> set(key, value))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageStartingWith("IO 'sim': " + key);
    }

    @Test
    void doesNotRepeatASecret() {
        assertThatThrownBy(() -> set("S3SecretKey", "opensesame")).hasMessageNotContaining("opensesame");
    }

    @Test
    void warnsOnlyOfUnknownKeys() {
        assertThat(Warnings.of(() -> set("QueueLimit", "1", "profile", "Off", "FlattenSteps", "Off", "S3Bucket", "")))
                .isEmpty();
        assertThat(Warnings.of(() -> set("NumAgregators", "2", "Colour", "red")))
                .containsExactly(
                        "IO 'sim': ignoring the unknown parameter 'NumAgregators'; did you mean 'NumAggregators'?",
                        "IO 'sim': ignoring the unknown parameter 'Colour'");
    }

    @Test
    void ignoresTheLocale() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr"));
        try {
            Settings settings = set("STRIPESIZE", "1.5KIB", "ASYNCWRITE", "NAIVE");
            assertThat(settings.stripeSize()).isEqualTo(1536);
            assertThat(settings.asyncWrite()).isTrue();
        } finally {
            Locale.setDefault(before);
        }
    }
}
