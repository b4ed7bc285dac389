package org.jadios.core.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.Spelling;

/** The checked values of an IO's parameters, with their defaults, as the core and the engines read them. Immutable. */
public final class Settings {
    /** No parameter set. */
    public static final Settings DEFAULTS = new Settings(Map.of(), Map.of());

    /** Ends the message about damage that {@link #salvage} reads past. */
    public static final String HOW_TO_SALVAGE = "set the parameter Salvage=On, or give a command --salvage";

    /** How a rank's bytes reach a file. */
    public enum Strategy {
        /** Every rank writes its own bytes. */
        DIRECT,
        /** Ranks pass their bytes to aggregators, which alone open files. */
        RELAYED
    }

    /** When written steps are made to survive a power cut. */
    public enum Durability {
        NONE,
        CLOSE,
        STEP
    }

    private final Map<Parameter, Object> values;

    /** The engines' own parameters as they were typed, by normalized name. */
    private final Map<String, ConfigEntry> engineEntries;

    private Settings(Map<Parameter, Object> values, Map<String, ConfigEntry> engineEntries) {
        this.values = values;
        this.engineEntries = engineEntries;
    }

    /** Returns these settings with one common parameter set, or fails on a bad value. */
    Settings with(Parameter parameter, ConfigEntry entry) {
        Map<Parameter, Object> changed = new HashMap<>(values);
        changed.remove(parameter);
        Optional<?> value = parameter.read(entry);
        if (value.isPresent()) {
            changed.put(parameter, value.get());
        }
        return new Settings(changed, engineEntries);
    }

    Settings withEngineParameter(ConfigEntry entry) {
        Map<String, ConfigEntry> changed = new HashMap<>(engineEntries);
        changed.put(Spelling.normalize(entry.key()), entry);
        return new Settings(values, changed);
    }

    /** Returns the value of one of an engine's own parameters, or its default. */
    public <T> T get(EngineParameter<T> parameter) {
        ConfigEntry entry = engineEntries.get(parameter.name().toLowerCase(Locale.ROOT));
        return entry == null ? parameter.defaultValue() : parameter.parser().apply(entry);
    }

    /**
     * Returns {@code NumAggregators}, or the count that {@code AggregatorRatio} or {@code NumSubFiles} implies, or 0.
     */
    public int aggregators(int ranks) {
        int count = (int) values.getOrDefault(Parameter.AGGREGATORS, 0);
        int ratio = (int) values.getOrDefault(Parameter.AGGREGATOR_RATIO, 0);
        if (count == 0) {
            count = ratio > 0 ? Math.max(1, ranks / ratio) : subfiles();
        }
        return Math.min(count, ranks);
    }

    /** Returns {@code NumSubFiles}, or 0 for one per aggregator. */
    public int subfiles() {
        return (int) values.getOrDefault(Parameter.SUBFILES, 0);
    }

    /** Returns {@code StripeSize}, at least 1. */
    public long stripeSize() {
        return (long) values.getOrDefault(Parameter.STRIPE_SIZE, 4096L);
    }

    /** Returns what {@code AggregationType} maps to. */
    public Strategy strategy() {
        return (Strategy) values.getOrDefault(Parameter.STRATEGY, Strategy.DIRECT);
    }

    /** Returns {@code AsyncWrite}. */
    public boolean asyncWrite() {
        return (boolean) values.getOrDefault(Parameter.ASYNC_WRITE, false);
    }

    /** Returns these settings with {@code AppendAfterSteps} replaced. */
    public Settings keeping(long steps) {
        return replacing(Parameter.APPEND_AFTER, steps);
    }

    /** Returns these settings with {@code VerifyChecksums} on. */
    public Settings verifyingChecksums() {
        return replacing(Parameter.VERIFY_CHECKSUMS, true);
    }

    /** Returns these settings for a writer whose bytes are durable once an object store has taken them. */
    public Settings withoutSyncs() {
        return replacing(Parameter.DURABILITY, Durability.NONE);
    }

    /** Returns these settings for a writer whose files only rank 0 can reach. */
    public Settings writingThroughRoot() {
        return replacing(Parameter.STRATEGY, Strategy.RELAYED).replacing(Parameter.AGGREGATORS, 1);
    }

    /** Returns the folder for what waits on this host before it goes to an object store. */
    public Path localDirectory() {
        return spillDirectory().orElse(Path.of(System.getProperty("java.io.tmpdir")));
    }

    private Settings replacing(Parameter parameter, Object value) {
        Map<Parameter, Object> changed = new HashMap<>(values);
        changed.put(parameter, value);
        return new Settings(changed, engineEntries);
    }

    /** Returns whether {@code AppendAfterSteps} can make an append drop steps. */
    public boolean dropsSteps() {
        return (long) values.getOrDefault(Parameter.APPEND_AFTER, -1L) != -1;
    }

    /** Returns how many of a dataset's steps an append keeps, by {@code AppendAfterSteps}. */
    public long keptSteps(long stepCount) {
        long after = (long) values.getOrDefault(Parameter.APPEND_AFTER, -1L);
        // -1 keeps all, -2 all but the last, and so on.
        return after < 0 ? Math.max(0, stepCount + after + 1) : Math.min(after, stepCount);
    }

    /** Returns whether {@code StatsLevel} asks for min/max. */
    public boolean minMax() {
        return (boolean) values.getOrDefault(Parameter.MIN_MAX, true);
    }

    /** Returns {@code Threads}, or 0 for the rank's share of the cores. */
    public int threads() {
        return (int) values.getOrDefault(Parameter.THREADS, 0);
    }

    /** Returns {@code SelectSteps}, as a test of which of the dataset's steps a reader shows. */
    public Optional<LongPredicate> selectedSteps() {
        return Optional.ofNullable((LongPredicate) values.get(Parameter.SELECT_STEPS));
    }

    /** Returns {@code MaxOpenFilesAtOnce}, or 0 for the default. */
    public int maxOpenFiles() {
        return (int) values.getOrDefault(Parameter.MAX_OPEN_FILES, 0);
    }

    /** Returns {@code OpenTimeoutSecs}. */
    public Duration openTimeout() {
        return (Duration) values.getOrDefault(Parameter.OPEN_TIMEOUT, Duration.ZERO);
    }

    /** Returns {@code OpenTimeoutSecs}, for an engine with a default of its own. */
    public Duration openTimeoutOr(Duration unlessSet) {
        return (Duration) values.getOrDefault(Parameter.OPEN_TIMEOUT, unlessSet);
    }

    /** Returns {@code BeginStepPollingFrequencySecs}, if it is set. */
    public Optional<Duration> pollInterval() {
        return Optional.ofNullable((Duration) values.get(Parameter.POLL_INTERVAL));
    }

    /** Returns {@code Checksums}: whether a writer stores checksums of array data. */
    public boolean checksums() {
        return (boolean) values.getOrDefault(Parameter.CHECKSUMS, true);
    }

    /** Returns {@code VerifyChecksums}. */
    public boolean verifyChecksums() {
        return (boolean) values.getOrDefault(Parameter.VERIFY_CHECKSUMS, true);
    }

    /** Returns {@code Salvage}: whether a reader shows what is left of a damaged dataset, instead of failing. */
    public boolean salvage() {
        return (boolean) values.getOrDefault(Parameter.SALVAGE, false);
    }

    /** Returns {@code Durability}. */
    public Durability durability() {
        return (Durability) values.getOrDefault(Parameter.DURABILITY, Durability.CLOSE);
    }

    /** Returns {@code MaxBufferSize}: the bytes that a rank stages in memory before it spills. */
    public OptionalLong maxBufferSize() {
        return values.get(Parameter.MAX_BUFFER_SIZE) instanceof Long size
                ? OptionalLong.of(size)
                : OptionalLong.empty();
    }

    /** Returns {@code SpillDirectory}. */
    public Optional<Path> spillDirectory() {
        return Optional.ofNullable((Path) values.get(Parameter.SPILL_DIRECTORY));
    }

    /** Returns {@code KeepNewest}: how many files of a series a writer keeps, or 0 for all. */
    public int keepNewest() {
        return (int) values.getOrDefault(Parameter.KEEP_NEWEST, 0);
    }

    /** Returns {@code IgnoreFlattenSteps}. */
    public boolean ignoreFlatten() {
        return (boolean) values.getOrDefault(Parameter.IGNORE_FLATTEN, false);
    }
}
