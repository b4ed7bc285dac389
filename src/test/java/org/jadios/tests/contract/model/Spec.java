package org.jadios.tests.contract.model;

import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Shape;

/**
 * A variable of the model.
 *
 * @param name its name
 * @param type its type
 * @param kind its kind
 * @param shape its definition, or null for a value
 */
public record Spec(String name, DataType<?, ?> type, Kind kind, Shape shape) {
    /** Returns the dimension along which the rows of a share run. */
    public int rowDimension() {
        return shape == null ? 0 : shape.joinedDimension().orElse(0);
    }
}
