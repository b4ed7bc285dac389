package org.jadios.cli.bpls;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jadios.DataType;
import org.jadios.MinMax;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.ElementFormat;

/** Prints the attribute values, single values and min/max ranges in a {@code bpls} listing. {@code -f} is not used. */
final class ListingValuePrinter {
    private final BufferedOutput out;
    private final Map<DataType<?, ?>, ElementFormat> formats = new HashMap<>();
    private final ElementFormat scientific = ElementFormat.of(DataType.FLOAT64, "%e");

    ListingValuePrinter(BufferedOutput out) {
        this.out = out;
    }

    void print(DataType<?, ?> type, Object value) {
        // ADIOS2 changes notation where %g could need more than five places before the point, a sign included.
        if (value instanceof Double || value instanceof Float) {
            double real = ((Number) value).doubleValue();
            if (real >= 100_000 || real <= -10_000) {
                scientific.printValue(out, real);
                return;
            }
        }
        formats.computeIfAbsent(type, t -> t == DataType.CHAR ? ElementFormat.of(t, "%c") : ElementFormat.of(t))
                .printValue(out, value);
    }

    <A> void printFirst(DataType<A, ?> type, Object array) {
        print(type, type.element(type.arrayClass().cast(array), 0));
    }

    void printRange(DataType<?, ?> type, Optional<MinMax> range) {
        out.print(" = ");
        if (range.isEmpty()) {
            out.print("N/A / N/A");
            return;
        }
        print(type, range.get().min());
        out.print(" / ");
        print(type, range.get().max());
    }
}
