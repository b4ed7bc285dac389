package org.jadios.core.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;

/** An IO's checked parameters. Immutable. */
public final class Settings {
    /** No parameter set. */
    public static final Settings DEFAULTS = new Settings();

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

    private Settings() {}

    /** Returns these settings with one parameter set. The origin, such as a file and line, leads any message. */
    public Settings with(String key, String value, String origin) {
        throw new UnsupportedOperationException();
    }

    /** Returns {@code NumAggregators}, or the count that {@code AggregatorRatio} or {@code NumSubFiles} implies, or 0. */
    public int aggregators(int ranks) {
        return 0;
    }

    /** Returns {@code NumSubFiles}, or 0 for one per aggregator. */
    public int subfiles() {
        return 0;
    }

    /** Returns {@code StripeSize}, at least 1. */
    public long stripeSize() {
        return 4096;
    }

    /** Returns what {@code AggregationType} maps to. */
    public Strategy strategy() {
        return Strategy.DIRECT;
    }

    /** Returns {@code AsyncWrite}. */
    public boolean asyncWrite() {
        return false;
    }

    /** Returns how many of a dataset's steps an append keeps, by {@code AppendAfterSteps}. */
    public long keptSteps(long stepCount) {
        return stepCount;
    }

    /** Returns whether {@code StatsLevel} asks for min/max. */
    public boolean minMax() {
        return true;
    }

    /** Returns {@code Threads}, or 0 for the rank's share of the cores. */
    public int threads() {
        return 0;
    }

    /** Returns {@code SelectSteps}, which accepts the dataset's steps that a reader shows. */
    public Optional<LongPredicate> selectedSteps() {
        return Optional.empty();
    }

    /** Returns {@code MaxOpenFilesAtOnce}, or 0 for the default. */
    public int maxOpenFiles() {
        return 0;
    }

    /** Returns {@code OpenTimeoutSecs}. */
    public Duration openTimeout() {
        return Duration.ZERO;
    }

    /** Returns {@code BeginStepPollingFrequencySecs}. */
    public Duration pollInterval() {
        return Duration.ofMillis(10);
    }

    /** Returns {@code Checksums}: whether a writer sums array data. */
    public boolean checksums() {
        return true;
    }

    /** Returns {@code VerifyChecksums}, or the format's default. */
    public boolean verifyChecksums(boolean byDefault) {
        return byDefault;
    }

    /** Returns {@code Durability}. */
    public Durability durability() {
        return Durability.NONE;
    }

    /** Returns {@code MaxBufferSize}: the bytes that a rank stages in memory before it spills. */
    public OptionalLong maxBufferSize() {
        return OptionalLong.empty();
    }

    /** Returns {@code SpillDirectory}. */
    public Optional<Path> spillDirectory() {
        return Optional.empty();
    }

    /** Returns {@code IgnoreFlattenSteps}. */
    public boolean ignoreFlatten() {
        return false;
    }
}
