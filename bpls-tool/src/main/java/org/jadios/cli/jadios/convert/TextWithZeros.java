package org.jadios.cli.jadios.convert;

import java.util.Arrays;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Variable;

/** Finds the strings of other programs that have a zero inside. No value or attribute of strings can be written with one. */
final class TextWithZeros {
    private TextWithZeros() {}

    static boolean isIn(byte[] text) {
        for (byte letter : text) {
            if (letter == 0) {
                return true;
            }
        }
        return false;
    }

    static boolean isIn(Attribute attribute) {
        return attribute.type() == DataType.STRING
                && Arrays.stream(attribute.array(DataType.STRING_BYTES)).anyMatch(TextWithZeros::isIn);
    }

    static boolean isIn(ReadEngine in, Variable<?> variable, long step) {
        return variable.kind() == Kind.GLOBAL_VALUE
                && variable.type() == DataType.STRING
                && isIn(in.get(in.value(variable.name(), DataType.STRING_BYTES), step));
    }

    /** Returns the attribute itself, or if it has such a string the chars of all its strings, each padded to the longest. */
    static Attribute writable(Attribute attribute) {
        if (!isIn(attribute)) {
            return attribute;
        }
        byte[][] strings = attribute.array(DataType.STRING_BYTES);
        int width = Arrays.stream(strings).mapToInt(text -> text.length).max().orElseThrow();
        byte[] chars = new byte[Math.multiplyExact(width, strings.length)];
        for (int i = 0; i < strings.length; i++) {
            System.arraycopy(strings[i], 0, chars, i * width, strings[i].length);
        }
        return Attribute.ofArray(attribute.name(), DataType.CHAR, chars);
    }
}
