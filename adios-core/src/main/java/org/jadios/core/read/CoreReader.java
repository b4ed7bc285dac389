package org.jadios.core.read;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jadios.Attribute;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.DatasetInfo;
import org.jadios.Kind;
import org.jadios.Memory;
import org.jadios.MinMax;
import org.jadios.NotFoundException;
import org.jadios.Query;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Reduction;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of {@link ReadEngine} for all formats: random access to the steps, variables and attributes of a
 * dataset.
 */
public sealed class CoreReader implements ReadEngine permits CoreStream, StagingStream {
    final OpenDataset dataset;
    private final CatalogLookup lookup;
    private final Catalog catalog;

    private record StoredValue<V>(String name, DataType<?, V> type, Kind kind) implements Value<V> {}

    CoreReader(OpenDataset dataset) {
        this.dataset = dataset;
        lookup = dataset.lookup();
        catalog = dataset.catalog();
        if (dataset.comm().rank() == 0) {
            for (String notice : dataset.info().notices()) {
                Failures.warn(dataset.info().path() + ": " + notice);
            }
        }
    }

    /** Opens a dataset for random access, on a communicator that the reader then owns. Collective. */
    public static ReadEngine open(Format format, Path path, StoragePath dataset, Settings settings, Communicator comm) {
        ReadPreloader.prepareGet(format);
        return new DecodingReader(new CoreReader(OpenDataset.open(format, path, dataset, settings, comm, null)));
    }

    @Override
    public DatasetInfo info() {
        return dataset.info();
    }

    @Override
    public long stepCount() {
        return catalog.stepCount();
    }

    @Override
    public Path file(long step) {
        MetadataSource.StepFile file = fileOf(step);
        return file == null ? info().path() : info().path().resolveSibling(file.name());
    }

    @Override
    public long fileNumber(long step) {
        MetadataSource.StepFile file = fileOf(step);
        return file == null ? step : file.number();
    }

    private MetadataSource.@Nullable StepFile fileOf(long step) {
        try {
            return catalog.fileOf(step);
        } catch (RuntimeException e) {
            throw lookup.failed("find the file of step " + step, e);
        }
    }

    @Override
    public void loadStep(long step) {
        try {
            catalog.checkOpen();
            long[] extremes = dataset.comm().allReduce(DataType.INT64, new long[] {step, ~step}, Reduction.MAX);
            if (extremes[0] != ~extremes[1]) {
                throw new UsageException(
                        "the ranks ask for different steps, from %s to %s".formatted(~extremes[1], extremes[0]));
            }
            catalog.load(dataset.comm(), List.of(step));
        } catch (RuntimeException e) {
            throw lookup.failed("load step " + step, e);
        }
    }

    @Override
    public List<Variable<?>> variables() {
        try {
            return byName(lookup.variables());
        } catch (RuntimeException e) {
            throw lookup.failed("list the variables", e);
        }
    }

    @Override
    public List<Variable<?>> variables(long step) {
        try {
            return byName(catalog.variables(step));
        } catch (RuntimeException e) {
            throw lookup.failed("list the variables at step " + step, e);
        }
    }

    private static List<Variable<?>> byName(Collection<VariableSpec<?>> specs) {
        Map<String, Variable<?>> sorted = new TreeMap<>();
        for (VariableSpec<?> spec : specs) {
            sorted.put(spec.name(), spec);
        }
        return List.copyOf(sorted.values());
    }

    @Override
    public Optional<Variable<?>> findVariable(String name) {
        try {
            return Optional.ofNullable(lookup.find(name));
        } catch (RuntimeException e) {
            throw lookup.failed("look up '" + name + "'", e);
        }
    }

    @Override
    public <A> Variable<A> variable(String name, DataType<A, ?> type) {
        try {
            VariableSpec<?> spec = lookup.require(name);
            if (spec.type() != type) {
                throw new UsageException("it is of type %s, not %s".formatted(spec.type(), type)
                        + spec.unreadableReason()
                                .map(reason -> ", and cannot be read: " + reason)
                                .orElse(""));
            }
            return new VariableSpec<>(name, type, spec.kind(), spec.elementSize(), spec.unreadable());
        } catch (RuntimeException e) {
            throw lookup.failed("look up '" + name + "'", e);
        }
    }

    @Override
    public <V> Value<V> value(String name, DataType<?, V> type) {
        Kind kind = variable(name, type).kind();
        if (!kind.isValue()) {
            throw lookup.failed(
                    "look up '" + name + "'", new UsageException("it is a " + kind + ", not a value: use variable()"));
        }
        return new StoredValue<>(name, type, kind);
    }

    @Override
    public long[] steps(Variable<?> variable) {
        try {
            return lookup.steps(variable.name());
        } catch (RuntimeException e) {
            throw lookup.failed("list the steps of '" + variable.name() + "'", e);
        }
    }

    private <T> T describe(Variable<?> variable, long step, Function<BlockLayout, T> fact) {
        try {
            return fact.apply(lookup.layout(variable, step));
        } catch (RuntimeException e) {
            throw cannotDescribe(variable, step, e);
        }
    }

    private RuntimeException cannotDescribe(Variable<?> variable, long step, RuntimeException failure) {
        return lookup.failed("describe '%s' at step %s".formatted(variable.name(), step), failure);
    }

    @Override
    public long[] shape(Variable<?> variable, long step) {
        try {
            BlockLayout layout = lookup.layout(variable, step);
            if (layout.stored().spec().kind() == Kind.LOCAL_ARRAY) {
                throw new UsageException("it is a local array, which has blocks() but no shape, unlike a global array");
            }
            return layout.shape();
        } catch (RuntimeException e) {
            throw cannotDescribe(variable, step, e);
        }
    }

    @Override
    public Shape definition(Variable<?> variable, long step) {
        return describe(variable, step, layout -> {
            long[] shape = layout.shape();
            int joined = layout.stored().joinedDimension();
            return switch (layout.stored().spec().kind()) {
                case GLOBAL_ARRAY, LOCAL_VALUE -> Shape.global(shape);
                case LOCAL_ARRAY -> Shape.local();
                case JOINED_ARRAY ->
                    Shape.joinedAlong(
                            joined,
                            IntStream.range(0, shape.length)
                                    .filter(d -> d != joined)
                                    .mapToLong(d -> shape[d])
                                    .toArray());
                case GLOBAL_VALUE -> throw new UsageException("it is a global value, not an array");
            };
        });
    }

    @Override
    public List<Block> blocks(Variable<?> variable, long step) {
        try {
            return new BlockStatistics(lookup.layout(variable, step), step, dataset.chunks()).blocks();
        } catch (RuntimeException e) {
            throw cannotDescribe(variable, step, e);
        }
    }

    @Override
    public Optional<MinMax> minMax(Variable<?> variable, long step) {
        try {
            BlockLayout layout = lookup.layout(variable, step);
            int blocks =
                    layout.stored().spec().kind() == Kind.GLOBAL_VALUE ? Math.min(1, layout.size()) : layout.size();
            return new BlockStatistics(layout, step, dataset.chunks()).minMax(0, blocks);
        } catch (RuntimeException e) {
            throw cannotDescribe(variable, step, e);
        }
    }

    @Override
    public SortedSet<String> operators(Variable<?> variable, long step) {
        return describe(
                variable,
                step,
                layout -> Collections.unmodifiableSortedSet(new TreeSet<>(
                        Declaration.of(layout.stored()).compressed()
                                ? dataset.chunks().operators(layout.stored())
                                : Set.of())));
    }

    @Override
    public AttributeTree attributes() {
        try {
            return catalog.attributes(lookup.latestStep());
        } catch (RuntimeException e) {
            throw lookup.failed("read the attributes", e);
        }
    }

    @Override
    public AttributeTree attributes(long step) {
        try {
            catalog.checkStep(step);
            return catalog.attributes(step);
        } catch (RuntimeException e) {
            throw lookup.failed("read the attributes at step " + step, e);
        }
    }

    @Override
    public AttributeTree changedAttributes(long earlier, long step) {
        try {
            catalog.checkStep(step);
            if (earlier < -1 || earlier > step) {
                throw new UsageException("step " + earlier + " is not an earlier one");
            }
            return catalog.changedAttributes(earlier, step);
        } catch (RuntimeException e) {
            throw lookup.failed("read the attributes at step " + step, e);
        }
    }

    @Override
    public Attribute attribute(String name) {
        return attributeIn(attributes(), name);
    }

    @Override
    public Attribute attribute(String name, long step) {
        return attributeIn(attributes(step), name);
    }

    /** Returns the name with a leading slash if it has none, and otherwise without. */
    static String otherSpelling(String name) {
        return name.startsWith("/") ? name.substring(1) : "/" + name;
    }

    private Attribute attributeIn(SortedMap<String, Attribute> all, String name) {
        Attribute attribute = all.get(all.containsKey(name) ? name : otherSpelling(name));
        if (attribute == null) {
            throw lookup.failed(
                    "read attribute '" + name + "'",
                    new NotFoundException(
                            "there is no such attribute. It has " + CatalogLookup.some(List.copyOf(all.keySet()))));
        }
        return attribute;
    }

    @Override
    public Box resolve(Variable<?> variable, Selection selection) {
        long step = lookup.firstStep(variable, selection);
        try {
            return ResolvedSelection.of(lookup.layout(variable, step), selection)
                    .box();
        } catch (RuntimeException e) {
            throw cannotDescribe(variable, step, e);
        }
    }

    @Override
    public <A> A get(Variable<A> variable, Selection selection) {
        ReadBatch batch = batch();
        Supplier<A> result = batch.add(variable, selection);
        batch.run();
        return result.get();
    }

    @Override
    public <A> void get(Variable<A> variable, Selection selection, A into) {
        get(variable, selection, Memory.of(into));
    }

    @Override
    public <A> void get(Variable<A> variable, Selection selection, Memory<A> into) {
        ReadBatch batch = batch();
        batch.add(variable, selection, into);
        batch.run();
    }

    @Override
    public <V> V get(Value<V> value) {
        return get(value, Selection.all());
    }

    @Override
    public <V> V get(Value<V> value, long step) {
        return get(value, Selection.all().atStep(step));
    }

    @Override
    public <V> V get(Value<V> value, Selection selection) {
        return getOne(value, value.type(), selection);
    }

    private <A, V> V getOne(Value<V> value, DataType<A, V> type, Selection selection) {
        Variable<A> variable = VariableSpec.of(value.name(), type, value.kind());
        long[] written = writtenSteps(variable, selection);
        boolean everyRank = value.kind() == Kind.LOCAL_VALUE
                && selection.block().isEmpty()
                && selection.box().isEmpty();
        if (everyRank
                || (written != null ? written.length : selection.stepCount()) > 1
                || resolve(variable, selection).elementCount() != 1) {
            throw lookup.failed(
                    "read '" + value.name() + "'",
                    new UsageException(("%s of this %s is not one value. Use Selection.block for one rank's, or look it"
                                    + " up with variable() to get an array")
                            .formatted(selection, value.kind())));
        }
        return type.element(get(variable, selection), 0);
    }

    @Override
    public List<Box> holes(Variable<?> variable, Selection selection) {
        return new DecodingReader(this).holes(variable, selection);
    }

    @Override
    public Query query(String... variables) {
        return new DecodingReader(this).query(variables);
    }

    @Override
    public ReadBatch batch() {
        return new GetBatch(dataset);
    }

    /** Returns one step of a variable as it is stored. */
    StoredVariable stored(Variable<?> variable, long step) {
        return lookup.layout(variable, step).stored();
    }

    ElementHeap heapOf(StoredVariable variable) {
        return dataset.chunks().heapOf(variable);
    }

    long firstStep(Variable<?> variable, Selection selection) {
        return lookup.firstStep(variable, selection);
    }

    long @Nullable [] writtenSteps(Variable<?> variable, Selection selection) {
        return lookup.writtenSteps(variable, selection);
    }

    RuntimeException failed(String action, RuntimeException failure) {
        return lookup.failed(action, failure);
    }

    @Override
    public void close() {
        dataset.close();
    }
}
