package org.jadios.cli.text;

import org.jadios.DataType;

/** Groups the data types by how the commands print and compare them, regardless of their size. */
public enum TypeCategory {
    INTEGER,
    REAL,
    COMPLEX,
    STRING,
    STRUCT;

    /** Returns the category of a type. */
    public static TypeCategory of(DataType<?, ?> type) {
        if (type == DataType.STRING) {
            return STRING;
        } else if (type == DataType.STRUCT) {
            return STRUCT;
        } else if (type.isComplex()) {
            return COMPLEX;
        }
        return type.valueClass() == Double.class || type.valueClass() == Float.class ? REAL : INTEGER;
    }

    /** Returns whether these are numbers. */
    public boolean isNumeric() {
        return this != STRING && this != STRUCT;
    }
}
