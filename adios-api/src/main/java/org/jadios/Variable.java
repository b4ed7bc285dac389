package org.jadios;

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
}
