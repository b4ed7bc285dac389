package org.jadios.core;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.StepStatus;
import org.jadios.UsageException;
import org.jadios.core.config.IoConfig;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.PutData;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.Staging;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.Subscription;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * The engine {@code Null}, which switches output off. Its writer is checked like any other and then drops every step, and
 * its stream is at its end from the start.
 */
final class NullFormat implements Format, Staging {
    private NullFormat() {}

    /** Returns the engine by its interface, so that this class is loaded only when it is chosen. */
    static Format create() {
        return new NullFormat();
    }

    @Override
    public String name() {
        return IoConfig.NULL_ENGINE;
    }

    @Override
    public Staging staging() {
        return this;
    }

    @Override
    public StepSink openSink(StoragePath name, long firstStep, Settings settings, Communicator comm) {
        return new DroppingSink(firstStep);
    }

    @Override
    public Subscription subscribe(StoragePath name, Settings settings, Communicator comm) {
        return new EmptyStream();
    }

    @Override
    public boolean showsSteps() {
        return false;
    }

    private record DroppingSink(long keptSteps) implements StepSink {
        @Override
        public @Nullable Declaration keptDeclaration(String name) {
            return null;
        }

        @Override
        public Map<String, Attribute> keptAttributes() {
            return Map.of();
        }

        @Override
        public void beginStep() {}

        @Override
        public void put(PutVariable variable, int block, PutData data) {}

        @Override
        public void commit(Step step) {}

        @Override
        public void sync() {}

        @Override
        public void close() {}
    }

    private static final class EmptyStream implements Subscription, DataSource {
        @Override
        public StepStatus awaitStep(Duration timeout) {
            return StepStatus.END_OF_STREAM;
        }

        @Override
        public void releaseStep() {}

        @Override
        public boolean hasLostWriter() {
            return false;
        }

        @Override
        public DataSource data() {
            return this;
        }

        @Override
        public Summary summary() {
            return new Summary("", "", false, false, false, List.of(), List.of());
        }

        @Override
        public long stepCount() {
            return 0;
        }

        @Override
        public StoredStep step(long step) {
            throw noSteps();
        }

        @Override
        public Map<String, Attribute> attributes(long step) {
            return Map.of();
        }

        @Override
        public StoredBytes open(StoredVariable variable, long chunk) {
            throw noSteps();
        }

        @Override
        public ChunkLocations readLocations(RankMessage.In message) {
            throw noSteps();
        }

        private static UsageException noSteps() {
            return new UsageException("the Null engine has no steps");
        }

        @Override
        public void close() {}
    }
}
