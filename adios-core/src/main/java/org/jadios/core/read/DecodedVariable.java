package org.jadios.core.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Variable;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Variable} that a reader hands out for an array whose stored elements have to be decoded: an array of strings, of
 * compounds or of arrays, or a field of a compound. {@link DecodedArray} reads it.
 */
final class DecodedVariable<A> implements Variable<A> {
    private final String name;
    private final DataType<A, ?> type;
    private final Kind kind;
    private final StoredType scalar;

    /** The stored variable that holds the elements. */
    final VariableSpec<?> stored;

    /** The names of the fields that lead from a stored element to this one. */
    final List<String> path;

    private DecodedVariable(
            String name, DataType<A, ?> type, Kind kind, StoredType scalar, VariableSpec<?> stored, List<String> path) {
        this.name = name;
        this.type = type;
        this.kind = kind;
        this.scalar = scalar;
        this.stored = stored;
        this.path = path;
    }

    /** Returns what users see of a stored array that has a {@link StoredType}, or that holds {@link StringsAsChars}. */
    static DecodedVariable<?> of(String name, VariableSpec<?> stored) {
        StoredType element =
                Objects.requireNonNullElse(stored.storedType(), StoredType.string(StoredType.Form.ZERO_PADDED_TEXT, 1));
        return new DecodedVariable<>(name, element.type(), stored.kind(), element.scalar(), stored, List.of());
    }

    /** Returns this variable with a type that it is known to be readable as. */
    <B> DecodedVariable<B> as(DataType<B, ?> other) {
        return new DecodedVariable<>(name, other, kind, scalar, stored, path);
    }

    /** Returns this variable or the field below it that has the given name, or null. */
    @Nullable
    DecodedVariable<?> find(String wanted) {
        if (wanted.equals(name)) {
            return this;
        }
        for (StoredType.Member member : scalar.members()) {
            DecodedVariable<?> found = wanted.startsWith(name + "/" + member.name())
                    ? field(member).find(wanted)
                    : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private DecodedVariable<?> field(StoredType.Member member) {
        List<String> longer = new ArrayList<>(path);
        longer.add(member.name());
        return new DecodedVariable<>(
                name + "/" + member.name(),
                member.type().type(),
                scalar.isItems(member) ? Kind.GLOBAL_ARRAY : kind,
                member.type().scalar(),
                stored,
                longer);
    }

    @Override
    public List<Variable<?>> fields() {
        return scalar.members().stream().<Variable<?>>map(this::field).toList();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public DataType<A, ?> type() {
        return type;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public int elementSize() {
        return type == DataType.STRUCT ? scalar.size() : type.size();
    }

    @Override
    public Optional<String> unreadableReason() {
        return stored.unreadableReason();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DecodedVariable<?> that
                && name.equals(that.name)
                && type == that.type
                && kind == that.kind;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return kind + " '" + name + "' of " + type;
    }
}
