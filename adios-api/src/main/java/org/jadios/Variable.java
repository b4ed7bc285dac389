package org.jadios;

import java.util.List;
import java.util.Optional;

/**
 * A handle for a variable of a dataset, with its name, element type and kind. Immutable: shapes and blocks belong to a
 * step, and a {@link ReadEngine} returns them.
 *
 * <p>A variable that an {@link AdiosIO} defined can be put by that IO's writers. Any variable can be given to a reader,
 * which finds it by name and checks its type.
 *
 * @param <A> the array that carries its elements
 */
public interface Variable<A> {
    /** Returns the full name. A {@code /} in it is an ordinary character. */
    String name();

    /** Returns the type of the elements. */
    DataType<A, ?> type();

    /** Returns the kind. */
    Kind kind();

    /** Returns the stored bytes per element, or 0 for a string. */
    int elementSize();

    /** Returns why a listed variable cannot be read, for instance that it is derived and has no stored data. */
    Optional<String> unreadableReason();

    /**
     * Returns the fields of a {@link DataType#STRUCT}, in their stored order, and for other types none. Each is a variable
     * that can be read by itself, or be looked up by its name, such as {@code table/mass}. It has the struct's shape, followed
     * by its own dimensions if it is an array, and may have fields of its own.
     *
     * <p>An array of sequences has the field {@code lengths}, and the 1-D field {@code items} with all its sequences end to end.
     * An opaque element has the field {@code bytes}.
     */
    default List<Variable<?>> fields() {
        return List.of();
    }
}
