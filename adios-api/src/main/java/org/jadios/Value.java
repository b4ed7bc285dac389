package org.jadios;

/**
 * A variable that holds one value per step, or one per rank and step. Immutable.
 *
 * @param <V> the object that carries the value
 */
public interface Value<V> {
    /** Returns the full name. */
    String name();

    /** Returns the type of the value. */
    DataType<?, V> type();

    /** Returns {@link Kind#GLOBAL_VALUE} or {@link Kind#LOCAL_VALUE}. */
    Kind kind();
}
