package org.jadios.core.config;

import static java.util.Map.entry;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jadios.core.config.Settings.Durability;
import org.jadios.core.config.Settings.Strategy;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.Spelling;

/** The parameters that all engines have in common: their names, and how their values are parsed. */
enum Parameter {
    AGGREGATORS("NumAggregators", "SubStreams"),
    AGGREGATOR_RATIO("AggregatorRatio"),
    SUBFILES("NumSubFiles"),
    STRIPE_SIZE("StripeSize"),
    STRATEGY("AggregationType"),
    ASYNC_WRITE("AsyncWrite"),
    APPEND_AFTER("AppendAfterSteps"),
    MIN_MAX("StatsLevel"),
    THREADS("Threads"),
    SELECT_STEPS("SelectSteps"),
    MAX_OPEN_FILES("MaxOpenFilesAtOnce"),
    OPEN_TIMEOUT("OpenTimeoutSecs"),
    POLL_INTERVAL("BeginStepPollingFrequencySecs"),
    CHECKSUMS("Checksums"),
    VERIFY_CHECKSUMS("VerifyChecksums"),
    SALVAGE("Salvage"),
    DURABILITY("Durability"),
    MAX_BUFFER_SIZE("MaxBufferSize"),
    SPILL_DIRECTORY("SpillDirectory"),
    KEEP_NEWEST("KeepNewest"),
    IGNORE_FLATTEN("IgnoreFlattenSteps");

    private static final Duration SHORTEST_POLL = Duration.ofMillis(1);

    private final String key;
    private final String synonym;

    Parameter(String key) {
        this(key, key);
    }

    Parameter(String key, String synonym) {
        this.key = key;
        this.synonym = synonym;
    }

    List<String> names() {
        return List.of(key, synonym);
    }

    static Optional<Parameter> named(String typed) {
        String name = Spelling.normalize(typed);
        for (Parameter parameter : values()) {
            if (parameter.key.equalsIgnoreCase(name) || parameter.synonym.equalsIgnoreCase(name)) {
                return Optional.of(parameter);
            }
        }
        return Optional.empty();
    }

    /** Returns the entry's value in the type that {@link Settings} holds, or nothing if it asks for the default. */
    Optional<?> read(ConfigEntry given) {
        return switch (this) {
            case AGGREGATORS, AGGREGATOR_RATIO, SUBFILES, MAX_OPEN_FILES, KEEP_NEWEST -> Optional.of(given.count());
            case STRIPE_SIZE -> Optional.of(given.bytes(1L << 30)).filter(size -> size > 0);
            case STRATEGY ->
                Optional.of(given.choice(List.of(
                        entry("EveryoneWrites", Strategy.DIRECT),
                        entry("EveryoneWritesSerial", Strategy.DIRECT),
                        entry("DataSizeBased", Strategy.DIRECT),
                        entry("Auto", Strategy.DIRECT),
                        entry("TwoLevelShm", Strategy.RELAYED))));
            case ASYNC_WRITE ->
                Optional.of(
                        switch (given.normalizedValue()) {
                            case "sync" -> false;
                            case "auto", "guided", "naive", "throttled" -> true;
                            default -> given.flag();
                        });
            case APPEND_AFTER -> Optional.of(given.integer("a whole number"));
            case MIN_MAX -> Optional.of(given.count() > 0);
            case THREADS -> Optional.of(given.threads());
            case SELECT_STEPS -> unlessBlank(given, StepRanges::new);
            // ADIOS2 spells its own default -1.
            case OPEN_TIMEOUT -> Optional.of(given.seconds()).filter(time -> !time.isNegative());
            case POLL_INTERVAL -> Optional.of(pollInterval(given));
            case CHECKSUMS, VERIFY_CHECKSUMS, SALVAGE, IGNORE_FLATTEN -> Optional.of(given.flag());
            case DURABILITY ->
                Optional.of(given.choice(List.of(
                        entry("None", Durability.NONE),
                        entry("Close", Durability.CLOSE),
                        entry("Step", Durability.STEP))));
            case MAX_BUFFER_SIZE -> Optional.of(given.bytes(Long.MAX_VALUE));
            case SPILL_DIRECTORY -> unlessBlank(given, ConfigEntry::path);
        };
    }

    private static Optional<?> unlessBlank(ConfigEntry given, Function<ConfigEntry, ?> reader) {
        return given.value().isBlank() ? Optional.empty() : Optional.of(reader.apply(given));
    }

    private static Duration pollInterval(ConfigEntry given) {
        Duration time = given.seconds();
        if (time.isNegative()) {
            throw given.invalid("0 or more seconds");
        }
        return time.compareTo(SHORTEST_POLL) < 0 ? SHORTEST_POLL : time;
    }
}
