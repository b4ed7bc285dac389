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
 */
public record VariableSpec<A>(
        String name,
        DataType<A, ?> type,
        Kind kind,
        int elementSize,
        @Nullable String unreadable) implements Variable<A> {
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
