package org.jadios.core.write;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.NotFoundException;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.core.engine.Declaration;
import org.jspecify.annotations.Nullable;

/** The variables and attributes that a program has defined on one IO, with the checks on their names and types. */
public final class Definitions {
    private static final int MAX_NAME_LENGTH = 16 * 1024;

    private final String ioName;
    private final Map<String, Defined<?>> variables = new HashMap<>();
    private final Map<String, Stamped> attributes = new HashMap<>();

    /** The attributes by rising version, with some that have been replaced since. */
    private final List<Stamped> history = new ArrayList<>();

    private final Map<String, DataType<?, ?>> storedTypes = new HashMap<>();
    private long attributeVersion;

    /** The indices of the variables that have been removed, which are not used again. */
    private final Set<Integer> removed = new HashSet<>();

    private record Stamped(Attribute attribute, long version) {}

    /** An array or a value, whose index numbers it among its owner's. */
    record Defined<A>(
            Definitions owner,
            int index,
            String name,
            DataType<A, ?> type,
            Kind kind,
            @Nullable Shape shape) implements Variable<A> {
        /** Returns the type that is stored. */
        DataType<?, ?> storedType() {
            return type == DataType.STRING_BYTES ? DataType.STRING : type;
        }

        @Override
        public int elementSize() {
            return type.size();
        }

        @Override
        public Optional<String> unreadableReason() {
            return Optional.empty();
        }

        @Override
        public String toString() {
            return (shape == null ? kind : shape) + " '" + name + "' of " + type;
        }
    }

    record DefinedValue<V>(Defined<?> variable, DataType<?, V> type) implements Value<V> {
        @Override
        public String name() {
            return variable.name;
        }

        @Override
        public Kind kind() {
            return variable.kind;
        }

        @Override
        public String toString() {
            return variable.toString();
        }
    }

    /** Starts with nothing defined. */
    public Definitions(String ioName) {
        this.ioName = ioName;
    }

    /** Defines an array. */
    public <A> Variable<A> defineArray(String name, DataType<A, ?> type, Shape shape) {

        return define(name, type, shape.kind(), shape);
    }

    /** Defines a global or a local value. */
    public <V> Value<V> defineValue(String name, DataType<?, V> type, Kind kind) {
        return new DefinedValue<>(define(name, type, kind, null), type);
    }

    private <A> Defined<A> define(String name, DataType<A, ?> type, Kind kind, @Nullable Shape shape) {
        checkName(name);
        if (type == DataType.STRUCT) {
            throw new UsageException("Cannot define '" + name + "': structs can be read but not written");
        }
        Defined<A> variable = new Defined<>(this, variables.size() + removed.size(), name, type, kind, shape);
        Defined<?> earlier = variables.putIfAbsent(name, variable);
        if (earlier != null) {
            throw new UsageException("Cannot define '%s': IO '%s' already has the %s. Look it up with %s()"
                    .formatted(name, ioName, earlier, earlier.kind.isValue() ? "value" : "variable"));
        }
        return variable;
    }

    /** Returns a defined array. */
    public <A> Variable<A> array(String name, DataType<A, ?> type) {
        Defined<?> found = lookUp(name, type);
        if (found.kind.isValue()) {
            throw new UsageException("'" + name + "' is a " + found.kind + ": look it up with value()");
        }
        return new Defined<>(this, found.index, name, type, found.kind, found.shape);
    }

    /** Returns a defined value. */
    public <V> Value<V> value(String name, DataType<?, V> type) {
        Defined<?> found = lookUp(name, type);
        if (!found.kind.isValue()) {
            throw new UsageException("'" + name + "' is a " + found.kind + ": look it up with variable()");
        }
        return new DefinedValue<>(found, type);
    }

    private Defined<?> lookUp(String name, DataType<?, ?> type) {
        Defined<?> found = variables.get(name);
        if (found == null) {
            throw new NotFoundException(
                    "IO '%s' has not defined '%s'. A stored variable is looked up on a reader".formatted(ioName, name));
        }
        if (found.type != type) {
            throw new UsageException("'%s' is of type %s, not %s".formatted(name, found.type, type));
        }
        return found;
    }

    /** Forgets a variable, and returns whether it was defined. */
    public boolean removeVariable(String name) {
        Defined<?> found = variables.remove(name);
        return found != null && removed.add(found.index);
    }

    boolean wasRemoved(int index) {
        return !removed.isEmpty() && removed.contains(index);
    }

    /** Forgets an attribute, and returns whether it was defined. */
    public boolean removeAttribute(String name) {
        storedTypes.remove(name);
        return attributes.remove(name) != null;
    }

    /** Returns whether an array of the given name is defined. */
    boolean hasArray(String name) {
        Defined<?> found = variables.get(name);
        return found != null && !found.kind.isValue();
    }

    /** Returns a new set of the arrays' names. */
    Set<String> arrayNames() {
        Set<String> names = new TreeSet<>(variables.keySet());
        names.removeIf(name -> !hasArray(name));
        return names;
    }

    /** Returns how a put of a stored variable would declare it. What is not known yet is taken to be as it is stored. */
    Declaration declarationLike(Declaration stored, boolean hasOperation) {
        Defined<?> defined = variables.get(stored.name());
        if (defined == null) {
            boolean compressed =
                    stored.compressed() || (hasOperation && !stored.kind().isValue());
            return new Declaration(
                    stored.name(), stored.type(), stored.kind(), stored.ndim(), stored.joinedDimension(), compressed);
        }
        Shape shape = defined.shape;
        if (shape == null) {
            return new Declaration(stored.name(), defined.storedType(), defined.kind, 0, -1, false);
        }
        int ndim = defined.kind == Kind.LOCAL_ARRAY
                ? stored.ndim()
                : shape.extents().map(extents -> extents.length).orElse(stored.ndim());
        return new Declaration(
                stored.name(),
                defined.storedType(),
                defined.kind,
                ndim,
                shape.joinedDimension().orElse(-1),
                hasOperation);
    }

    /** Defines or changes an attribute. */
    public void define(Attribute attribute) {
        checkName(attribute.name());
        if (attribute.type() == DataType.STRING) {
            for (String text : attribute.array(DataType.STRING)) {
                checkText("Attribute '" + attribute.name() + "'", text);
            }
        }
        DataType<?, ?> stored = storedTypes.getOrDefault(attribute.name(), attribute.type());
        if (stored != attribute.type()) {
            throw new UsageException("Attribute '%s' is of type %s and cannot become %s"
                    .formatted(attribute.name(), stored, attribute.type()));
        }
        // An unchanged value counts too, since another rank may have changed it in the meantime.
        Stamped stamped = new Stamped(attribute, ++attributeVersion);
        attributes.put(attribute.name(), stamped);
        history.add(stamped);
        if (history.size() > 2 * attributes.size() + 16) {
            history.removeIf(old -> !isCurrent(old));
        }
    }

    private boolean isCurrent(Stamped stamped) {
        Stamped current = attributes.get(stamped.attribute.name());
        return current != null && current.version == stamped.version;
    }

    /** Returns the attributes that were defined after {@link #attributeVersion} gave that number. */
    List<Attribute> attributesAfter(long version) {
        int first = history.size();
        while (first > 0 && history.get(first - 1).version > version) {
            first--;
        }
        List<Attribute> found = new ArrayList<>();
        for (int i = first; i < history.size(); i++) {
            if (isCurrent(history.get(i))) {
                found.add(history.get(i).attribute);
            }
        }
        return found;
    }

    /** Fixes an attribute's type. Until then it can be defined anew, so that a refused step can be corrected. */
    void markStored(Attribute attribute) {
        storedTypes.put(attribute.name(), attribute.type());
    }

    /** Returns a number that rises whenever an attribute is defined. */
    long attributeVersion() {
        return attributeVersion;
    }

    private static void checkName(String name) {
        if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
            throw new UsageException(
                    "A name must have 1 to %s characters, not %s".formatted(MAX_NAME_LENGTH, name.length()));
        }
        checkText("The name '" + name.replace('\0', ' ') + "'", name);
    }

    /** Refuses text that would not come back as it was given. */
    static void checkText(String what, @Nullable String text) {
        if (text == null) {
            throw new UsageException(what + " holds null");
        }
        if (text.indexOf(0) >= 0) {
            throw new UsageException(what + " holds the character U+0000, which cannot be stored");
        }
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
            throw new UsageException(what + " holds half a surrogate pair, which cannot be stored");
        }
    }
}
