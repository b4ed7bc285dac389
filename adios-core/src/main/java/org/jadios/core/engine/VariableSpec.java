package org.jadios.core.engine;

import java.util.Optional;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Variable;
import org.jspecify.annotations.Nullable;

/**
 * The name, type and kind of a stored variable, which are the same in all steps. It is the {@link Variable} that a
 * reader hands to the user.
 *
 * @param unreadable why its data cannot be read, or null
 * @param storedType for an array of type {@code STRUCT}, what its elements hold. The core shows it to users as that: as an
 *     array of strings, with more dimensions, or with fields. Otherwise null.
 */
public record VariableSpec<A>(
        String name,
        DataType<A, ?> type,
        Kind kind,
        int elementSize,
        @Nullable String unreadable,
        @Nullable StoredType storedType)
        implements Variable<A> {

    /** Describes a variable whose elements need no decoding. */
    public VariableSpec(String name, DataType<A, ?> type, Kind kind, int elementSize, @Nullable String unreadable) {
        this(name, type, kind, elementSize, unreadable, null);
    }

    /** Returns an array whose elements the core decodes. */
    public static VariableSpec<byte[]> encoded(String name, Kind kind, StoredType stored, @Nullable String unreadable) {
        return new VariableSpec<>(name, DataType.STRUCT, kind, stored.size(), unreadable, stored);
    }

    /** Returns the same variable under another name. */
    public VariableSpec<A> withName(String other) {
        return new VariableSpec<>(other, type, kind, elementSize, unreadable, storedType);
    }

    /** Returns the type by which a writer declares the variable, which differs for an array of strings. */
    public DataType<?, ?> declaredType() {
        return storedType == null ? type : storedType.type();
    }

    /** Returns a readable variable of a type of fixed size, or a string. */
    public static <A> VariableSpec<A> of(String name, DataType<A, ?> type, Kind kind) {
        return new VariableSpec<>(name, type, kind, type.size(), null);
    }

    @Override
    public Optional<String> unreadableReason() {
        return Optional.ofNullable(unreadable);
    }

    @Override
    public String toString() {
        return kind + " '" + name + "' of " + type;
    }
}
