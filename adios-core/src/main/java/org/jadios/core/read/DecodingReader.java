package org.jadios.core.read;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.DatasetInfo;
import org.jadios.Kind;
import org.jadios.Memory;
import org.jadios.MinMax;
import org.jadios.Query;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.core.engine.Attributes;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StringsAsChars;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.query.CoreQuery;
import org.jadios.core.query.Coverage;
import org.jspecify.annotations.Nullable;

/**
 * The {@link ReadEngine} that users get. It shows stored arrays of strings, compounds, arrays and sequences as what they hold,
 * lists and finds their fields, and reports text that is not UTF-8. Everything else passes straight to the {@link CoreReader}.
 */
sealed class DecodingReader implements ReadEngine permits DecodingStream {
    final CoreReader stored;
    private final Set<String> reported = new HashSet<>();
    private volatile @Nullable Recent recent;

    /** The array that was used last. That of a sequence's items is costly to make. */
    private record Recent(DecodedVariable<?> variable, long step, DecodedArray array) {}

    private record StringBytesValue<V>(String name, DataType<?, V> type, Kind kind) implements Value<V> {}

    DecodingReader(CoreReader stored) {
        this.stored = stored;
    }

    @Override
    public DatasetInfo info() {
        return stored.info();
    }

    @Override
    public long stepCount() {
        return stored.stepCount();
    }

    @Override
    public Path file(long step) {
        return stored.file(step);
    }

    @Override
    public long fileNumber(long step) {
        return stored.fileNumber(step);
    }

    @Override
    public void loadStep(long step) {
        stored.loadStep(step);
    }

    @Override
    public List<Variable<?>> variables() {
        return shown(stored.variables());
    }

    @Override
    public List<Variable<?>> variables(long step) {
        return shown(stored.variables(step));
    }

    private static List<Variable<?>> shown(List<Variable<?>> variables) {
        Variable<?>[] shown = new Variable<?>[variables.size()];
        boolean decoded = false;
        for (int i = 0; i < shown.length; i++) {
            shown[i] = shown(variables.get(i));
            decoded |= !(shown[i] instanceof VariableSpec);
        }
        if (decoded) {
            Arrays.sort(shown, Comparator.comparing(Variable::name));
        }
        return List.of(shown);
    }

    private static Variable<?> shown(Variable<?> variable) {
        VariableSpec<?> spec = (VariableSpec<?>) variable;
        if (spec.storedType() != null) {
            return DecodedVariable.of(spec.name(), spec);
        }
        String strings =
                spec.type() == DataType.CHAR ? StringsAsChars.nameOf(spec.name(), spec.type(), spec.kind()) : null;
        return strings == null ? spec : DecodedVariable.of(strings, spec);
    }

    @Override
    public Optional<Variable<?>> findVariable(String name) {
        Optional<Variable<?>> found = findAsSpelt(name);
        return found.isPresent() ? found : findAsSpelt(CoreReader.otherSpelling(name));
    }

    private Optional<Variable<?>> findAsSpelt(String name) {
        Optional<Variable<?>> exact = stored.findVariable(name);
        if (exact.isPresent()) {
            return Optional.of(shown(exact.get()));
        }
        for (int slash = name.lastIndexOf('/'); slash > 0; slash = name.lastIndexOf('/', slash - 1)) {
            Optional<Variable<?>> field = findWithin(name.substring(0, slash), name);
            if (field.isPresent()) {
                return field;
            }
        }
        return findWithin(name + StringsAsChars.SUFFIX, name);
    }

    private Optional<Variable<?>> findWithin(String storedName, String name) {
        Optional<Variable<?>> owner = stored.findVariable(storedName);
        return owner.isPresent() && shown(owner.get()) instanceof DecodedVariable<?> decoded
                ? Optional.ofNullable(decoded.find(name))
                : Optional.empty();
    }

    @Override
    public <A> Variable<A> variable(String asked, DataType<A, ?> type) {
        Variable<?> found = findVariable(asked).orElse(null);
        String name = found == null ? asked : found.name();
        if (found instanceof VariableSpec || found == null) {
            return type == DataType.STRING_BYTES
                    ? VariableSpec.of(
                            name, type, stored.variable(name, DataType.STRING).kind())
                    : stored.variable(name, type);
        }
        return checked((DecodedVariable<?>) found, type);
    }

    private <A> DecodedVariable<A> checked(DecodedVariable<?> found, DataType<A, ?> type) {
        if (found.type() != (type == DataType.STRING_BYTES ? DataType.STRING : type)) {
            List<String> fields = found.fields().stream().map(Variable::name).toList();
            throw failed(
                    "look up '" + found.name() + "'",
                    new UsageException("it is of type %s, not %s".formatted(found.type(), type)
                            + (fields.isEmpty() ? "" : ". Its fields are " + CatalogLookup.some(fields))));
        }
        return found.as(type);
    }

    @Override
    public <V> Value<V> value(String asked, DataType<?, V> type) {
        Variable<?> found = findVariable(asked).orElse(null);
        String name = found == null ? asked : found.name();
        if (found instanceof DecodedVariable<?> array) {
            throw failed(
                    "look up '" + name + "'",
                    new UsageException("it is a " + array.kind() + ", not a value: use variable()"));
        }
        return type == DataType.STRING_BYTES
                ? new StringBytesValue<>(
                        name, type, stored.value(name, DataType.STRING).kind())
                : stored.value(name, type);
    }

    /** Returns whether a handle, which may be another reader's or a writer's, may stand for something decoded here. */
    private static boolean needsDecoding(Variable<?> variable) {
        return variable.type().size() == 0
                || (!(variable instanceof VariableSpec) && variable instanceof DecodedVariable);
    }

    /** Returns what a handle stands for in this dataset, or null if that is a value or an ordinary array. */
    @Nullable
    DecodedVariable<?> decoded(Variable<?> variable) {
        return needsDecoding(variable) && findAsSpelt(variable.name()).orElse(null) instanceof DecodedVariable<?> found
                ? checked(found, variable.type())
                : null;
    }

    /** Returns a handle of a variable that is not decoded, with the type that it is stored as. */
    static Variable<?> asStored(Variable<?> variable) {
        return variable.type() == DataType.STRING_BYTES
                ? VariableSpec.of(variable.name(), DataType.STRING, variable.kind())
                : variable;
    }

    /** Returns the stored variable that holds the elements of one that is shown. */
    Variable<?> holder(Variable<?> variable) {
        DecodedVariable<?> decoded = decoded(variable);
        return decoded == null ? asStored(variable) : decoded.stored;
    }

    DecodedArray array(DecodedVariable<?> variable, long step) {
        Recent last = recent;
        if (last == null || last.step != step || !last.variable.equals(variable)) {
            last = new Recent(variable, step, new DecodedArray(stored, variable, step));
            recent = last;
        }
        return last.array;
    }

    private <T> T describe(DecodedVariable<?> variable, long step, Function<DecodedArray, T> fact) {
        try {
            return fact.apply(array(variable, step));
        } catch (RuntimeException e) {
            throw failed("describe '" + variable.name() + "' at step " + step, e);
        }
    }

    /** Returns a failure with the action in front, in place of that of a call which was made on the user's behalf. */
    RuntimeException failed(String action, RuntimeException failure) {
        boolean nested = String.valueOf(failure.getMessage()).startsWith("Cannot ");
        return stored.failed(action, nested && failure.getCause() instanceof AdiosException cause ? cause : failure);
    }

    @Override
    public long[] steps(Variable<?> variable) {
        return stored.steps(holder(variable));
    }

    @Override
    public long[] shape(Variable<?> variable, long step) {
        DecodedVariable<?> decoded = decoded(variable);
        return decoded == null ? stored.shape(asStored(variable), step) : describe(decoded, step, DecodedArray::shape);
    }

    @Override
    public Shape definition(Variable<?> variable, long step) {
        DecodedVariable<?> decoded = decoded(variable);
        return decoded == null
                ? stored.definition(asStored(variable), step)
                : describe(decoded, step, DecodedArray::definition);
    }

    @Override
    public List<Block> blocks(Variable<?> variable, long step) {
        DecodedVariable<?> decoded = decoded(variable);
        return decoded == null
                ? stored.blocks(asStored(variable), step)
                : describe(decoded, step, DecodedArray::blocks);
    }

    @Override
    public Optional<MinMax> minMax(Variable<?> variable, long step) {
        return stored.minMax(holder(variable), step);
    }

    @Override
    public SortedSet<String> operators(Variable<?> variable, long step) {
        return stored.operators(holder(variable), step);
    }

    @Override
    public SortedMap<String, Attribute> attributes() {
        return examined(stored.attributes());
    }

    @Override
    public SortedMap<String, Attribute> attributes(long step) {
        return examined(stored.attributes(step));
    }

    @Override
    public SortedMap<String, Attribute> changedAttributes(long earlier, long step) {
        return examined(stored.changedAttributes(earlier, step));
    }

    @Override
    public Attribute attribute(String name) {
        return examined(stored.attribute(name));
    }

    @Override
    public Attribute attribute(String name, long step) {
        return examined(stored.attribute(name, step));
    }

    private Attribute examined(Attribute attribute) {
        if (!attribute.isUtf8()) {
            noteNotUtf8("attribute", attribute.name());
        }
        return attribute;
    }

    private SortedMap<String, Attribute> examined(AttributeTree attributes) {
        for (String name : attributes.namesNotUtf8()) {
            noteNotUtf8("attribute", name);
        }
        return attributes;
    }

    /** Logs, once, that a variable or attribute holds such text, unless the open has said so. */
    synchronized void noteNotUtf8(String what, String name) {
        String notice = Attributes.notUtf8(what, name);
        if (reported.add(notice) && !info().notices().contains(notice)) {
            Failures.warn(info().path() + ": " + notice);
        }
    }

    @Override
    public Box resolve(Variable<?> variable, Selection selection) {
        DecodedVariable<?> decoded = decoded(variable);
        return decoded == null
                ? stored.resolve(asStored(variable), selection)
                : describe(decoded, stored.firstStep(decoded.stored, selection), array -> array.resolve(selection));
    }

    private boolean isPlain(Variable<?> variable) {
        return !needsDecoding(variable)
                || (decoded(variable) == null
                        && !(variable.kind().isValue() && variable.type().size() == 0));
    }

    @Override
    public <A> A get(Variable<A> variable, Selection selection) {
        return isPlain(variable)
                ? stored.get(variable, selection)
                : new DecodedGet<>(this, variable, selection, null).run().get();
    }

    @Override
    public <A> void get(Variable<A> variable, Selection selection, A into) {
        get(variable, selection, Memory.of(into));
    }

    @Override
    public <A> void get(Variable<A> variable, Selection selection, Memory<A> into) {
        if (isPlain(variable)) {
            stored.get(variable, selection, into);
        } else {
            new DecodedGet<>(this, variable, selection, into).run();
        }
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
        if (value.type() == DataType.STRING_BYTES) {
            // This fails unless the selection is one value.
            String unused = stored.get(new StringBytesValue<>(value.name(), DataType.STRING, value.kind()), selection);
            return getFirst(value, value.type(), selection);
        }
        V result = stored.get(value, selection);
        return result instanceof String text && text.indexOf('\uFFFD') >= 0
                ? getFirst(value, value.type(), selection)
                : result;
    }

    private <A, V> V getFirst(Value<V> value, DataType<A, V> type, Selection selection) {
        return type.element(get(VariableSpec.of(value.name(), type, value.kind()), selection), 0);
    }

    @Override
    public List<Box> holes(Variable<?> variable, Selection selection) {
        Box box = resolve(variable, selection);
        if (selection.block().isPresent() || variable.kind() == Kind.LOCAL_ARRAY) {
            return List.of();
        }
        return new Coverage(blocks(variable, stored.firstStep(holder(variable), selection)), box.ndim()).holes(box);
    }

    @Override
    public Query query(String... variables) {
        return new CoreQuery(new ReaderSource(this, Map.of()), List.of(variables));
    }

    @Override
    public ReadBatch batch() {
        return new Batch(stored.batch());
    }

    /** Returns a batch that reads through a view of this reader's dataset. */
    ReadBatch batchOn(OpenDataset view) {
        return new Batch(new GetBatch(view));
    }

    @Override
    public void close() {
        recent = null;
        stored.close();
    }

    /** Runs the ordinary gets together, and then each rank its own decoded ones. */
    private final class Batch implements ReadBatch {
        private final ReadBatch plain;
        private final List<DecodedGet<?>> decoded = new ArrayList<>();
        private boolean started;

        Batch(ReadBatch plain) {
            this.plain = plain;
        }

        @Override
        public <A> Supplier<A> add(Variable<A> variable, Selection selection) {
            if (started || isPlain(variable)) {
                return plain.add(variable, selection);
            }
            DecodedGet<A> get = new DecodedGet<>(DecodingReader.this, variable, selection, null);
            decoded.add(get);
            return get;
        }

        @Override
        public <A> void add(Variable<A> variable, Selection selection, A into) {
            add(variable, selection, Memory.of(into));
        }

        @Override
        public <A> void add(Variable<A> variable, Selection selection, Memory<A> into) {
            if (started || isPlain(variable)) {
                plain.add(variable, selection, into);
            } else {
                decoded.add(new DecodedGet<>(DecodingReader.this, variable, selection, into));
            }
        }

        @Override
        public void run() {
            started = true;
            plain.run();
            runDecoded();
        }

        @Override
        public void runAggregated(int readers) {
            started = true;
            plain.runAggregated(readers);
            runDecoded();
        }

        private void runDecoded() {
            for (DecodedGet<?> get : decoded) {
                get.run();
            }
        }
    }
}
