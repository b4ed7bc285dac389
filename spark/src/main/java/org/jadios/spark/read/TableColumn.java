package org.jadios.spark.read;

import java.io.Serializable;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jadios.Variable;

/**
 * One column of a table, and where its values come from.
 *
 * @param dimensions for an index, the number of its dimension. For a variable, how many it has beyond the table's.
 * @param variable the name in the dataset, or empty
 * @param element the type of a variable's elements, and otherwise that of the column
 */
record TableColumn(String name, Role role, int dimensions, String variable, ColumnType element)
        implements Serializable {
    static final TableColumn STEP = new TableColumn("step", Role.STEP, 0, "", ColumnType.INT64);
    static final TableColumn FILE_NUMBER = new TableColumn("_file_number", Role.FILE_NUMBER, 0, "", ColumnType.INT64);
    static final TableColumn BLOCK = new TableColumn("block", Role.BLOCK, 0, "", ColumnType.INT32);

    enum Role {
        STEP,
        FILE_NUMBER,
        BLOCK,
        INDEX,
        VARIABLE
    }

    static TableColumn index(int dimension) {
        return new TableColumn("i" + dimension, Role.INDEX, dimension, "", ColumnType.INT64);
    }

    static TableColumn of(String name, Variable<?> variable, int furtherDimensions) {
        return new TableColumn(name, Role.VARIABLE, furtherDimensions, variable.name(), ColumnType.of(variable.type()));
    }

    boolean isVariable() {
        return role == Role.VARIABLE;
    }

    /** Returns whether all rows of a step have the same value. */
    boolean isPerStep() {
        return role == Role.STEP || role == Role.FILE_NUMBER;
    }

    /** Returns whether each row has one real number, or NULL. */
    boolean isNumber() {
        return element.isNumber() && !(isVariable() && dimensions > 0);
    }

    DataType sparkType() {
        DataType type = element.sparkType();
        for (int d = 0; isVariable() && d < dimensions; d++) {
            type = DataTypes.createArrayType(type, false);
        }
        return type;
    }
}
