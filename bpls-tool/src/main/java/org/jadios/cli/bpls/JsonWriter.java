package org.jadios.cli.bpls;

import java.util.HexFormat;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.cli.text.BufferedOutput;

/** Compact JSON, written as it comes. A JSON library would take longer to load than a listing takes to print. */
final class JsonWriter {
    private final BufferedOutput out;
    private boolean needsComma;

    JsonWriter(BufferedOutput out) {
        this.out = out;
    }

    /** Begins an object or an array. */
    JsonWriter open(char bracket) {
        separate().print(bracket);
        needsComma = false;
        return this;
    }

    JsonWriter close(char bracket) {
        out.print(bracket);
        needsComma = true;
        return this;
    }

    void endLine() {
        out.println();
        needsComma = false;
    }

    JsonWriter key(String name) {
        string(name);
        out.print(':');
        needsComma = false;
        return this;
    }

    JsonWriter string(String text) {
        StringBuilder escaped = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ') {
                escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                escaped.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return literal(escaped.append('"').toString());
    }

    JsonWriter literal(String text) {
        separate().print(text);
        return this;
    }

    JsonWriter number(long number) {
        separate().print(number);
        return this;
    }

    JsonWriter numbers(long[] numbers) {
        open('[');
        for (long number : numbers) {
            number(number);
        }
        return close(']');
    }

    /** Writes an object of the type's {@link DataType#valueClass()}, with enough digits to read it back exactly. */
    JsonWriter value(DataType<?, ?> type, Object value) {
        if (value instanceof String text) {
            return string(text);
        } else if (value instanceof Complex c) {
            boolean single = type == DataType.COMPLEX64;
            open('[').real(c.real(), single).real(c.imaginary(), single);
            return close(']');
        } else if (value instanceof Double || value instanceof Float) {
            return real(((Number) value).doubleValue(), value instanceof Float);
        }
        return literal(type.trueValue((Number) value).toString());
    }

    /** JSON has no numbers for NaN and the infinities, so they become strings. */
    private JsonWriter real(double value, boolean single) {
        String text = single ? Float.toString((float) value) : Double.toString(value);
        return Double.isFinite(value) ? literal(text) : string(text);
    }

    private BufferedOutput separate() {
        if (needsComma) {
            out.print(',');
        }
        needsComma = true;
        return out;
    }
}
