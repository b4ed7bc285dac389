package org.jadios.core.read;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.PieceCursor;
import org.jadios.QueryPart;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.query.QuerySource;
import org.jadios.core.query.SentPart;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Opens a {@link QueryPart}: an ordinary reader gets the dataset's array data, and its metadata from the part. */
public final class PartReader {
    private PartReader() {}

    /**
     * Returns the matches of some parts, each after checking that the dataset is still the one for which it was planned.
     *
     * @param isSeries whether each array names its own file and format
     */
    public static PieceCursor open(
            List<QueryPart> parts, Format format, Path path, StoragePath dataset, Settings settings, boolean isSeries) {
        List<SentPart> sent = new ArrayList<>();
        for (QueryPart part : parts) {
            if (!(part instanceof SentPart own)) {
                throw new UsageException("the part was not made by Query.split");
            }
            sent.add(own);
        }
        if (sent.isEmpty()) {
            throw new UsageException("no part was given");
        }
        Iterator<SentPart> opening = sent.iterator();
        DataSource data = format.openData(dataset, settings);
        try {
            // The parts' readers share the data files, and hold nothing else that would need closing.
            Function<RankMessage.In, QuerySource> importer = in -> {
                checkSame(in.getString().equals(format.name()) || isSeries);
                Map<String, long[]> keptBlocks = new HashMap<>();
                SentStep step = new SentStep(opening.next().step(), importVariables(in, data, keptBlocks));
                OpenDataset opened = OpenDataset.of(step, data, format.name(), path, dataset, settings);
                return new ReaderSource(new DecodingReader(new CoreReader(opened)), keptBlocks);
            };
            return SentPart.open(sent, importer, "Cannot read a part of " + dataset, data::close);
        } catch (RuntimeException | Error e) {
            data.close();
            throw e;
        }
    }

    private static Map<String, StoredVariable> importVariables(
            RankMessage.In in, DataSource data, Map<String, long[]> keptBlocks) {
        Map<String, StoredVariable> variables = new HashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            long[] kept = in.getLongs();
            StoredVariable variable = in.getVariable(data);
            long version = in.getLong();
            variables.put(variable.spec().name(), variable);
            if (kept.length > 0) {
                keptBlocks.put(variable.spec().name(), kept);
            }
            if (variable.content() instanceof StoredVariable.Chunks) {
                data.checkUnchanged(variable);
                checkSame(data.version(variable) == version);
            }
        }
        return variables;
    }

    private static void checkSame(boolean same) {
        if (!same) {
            throw new AdiosException("it was overwritten after the query was split");
        }
    }

    /** The metadata of a dataset whose last step has the variables of a part, and whose other steps are never asked for. */
    private record SentStep(long number, Map<String, StoredVariable> byName) implements MetadataSource, StoredStep {
        @Override
        public Summary summary() {
            return new Summary("", "", false, false, false, List.of(), List.of());
        }

        @Override
        public long stepCount() {
            return number + 1;
        }

        @Override
        public StoredStep step(long step) {
            return this;
        }

        @Override
        public Map<String, Attribute> attributes(long step) {
            return Map.of();
        }

        @Override
        public boolean mayHave(String name) {
            return byName.containsKey(name);
        }

        @Override
        public Writer refresh() {
            return Writer.CLOSED;
        }

        @Override
        public long fingerprint(long step) {
            return 0;
        }

        @Override
        public void close() {}

        @Override
        public Collection<VariableSpec<?>> variables() {
            return byName.values().stream()
                    .<VariableSpec<?>>map(StoredVariable::spec)
                    .toList();
        }

        @Override
        public @Nullable VariableSpec<?> spec(String name) {
            StoredVariable variable = byName.get(name);
            return variable == null ? null : variable.spec();
        }

        @Override
        public StoredVariable variable(String name) {
            return Objects.requireNonNull(byName.get(name));
        }

        @Override
        public boolean checked() {
            return true;
        }
    }
}
