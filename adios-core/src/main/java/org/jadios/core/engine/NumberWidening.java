package org.jadios.core.engine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DamagedException;

/**
 * Converts stored numbers for which Java has no type, such as half precision or 12-bit integers, to the next wider
 * type.
 *
 * @param size the stored bytes per element
 * @param digits an integer's bits, or a mantissa
 * @param exponent of no bits for an integer
 * @param sign the top bit of a signed integer's digits, and of no bits for an unsigned one
 * @param impliedOne whether a mantissa leaves out its leading bit
 */
public record NumberWidening(int size, Bits digits, Bits exponent, Bits sign, int bias, boolean impliedOne) {
    /** A mantissa's lower bits are dropped, since a double keeps fewer still. */
    private static final int KEPT_MANTISSA = 62;

    /** Some bits of an element, counted from the least significant. */
    public record Bits(int first, int count) {
        public static final Bits NONE = new Bits(0, 0);
    }

    /** Checks that the fields lie inside the element. */
    public NumberWidening {
        for (Bits bits : new Bits[] {digits, exponent, sign}) {
            if (bits.first < 0 || bits.count < 0 || bits.first + bits.count > 8L * size) {
                throw new DamagedException("its number format has bits outside its " + size + " bytes");
            }
        }
        if (digits.count == 0 || exponent.count > 30 || size > 16) {
            throw new DamagedException("its number format is impossible");
        }
    }

    /** Returns the bytes of a widened element. */
    public int widenedSize() {
        return exponent.count > 0 ? (size <= 4 ? 4 : 8) : Integer.highestOneBit(2 * size - 1);
    }

    /** Widens a buffer's remaining elements, in its byte order, to little-endian ones. Leaves its position. */
    public ByteBuffer widen(ByteBuffer stored) {
        int width = widenedSize();
        ByteBuffer wide = ByteBuffer.allocate(stored.remaining() / size * width).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = stored.position(); wide.hasRemaining(); at += size) {
            if (exponent.count == 0) {
                long value = integer(stored, at);
                for (int i = 0; i < width; i++) {
                    wide.put((byte) (value >> (8 * i)));
                }
            } else if (width == Float.BYTES) {
                wide.putFloat((float) real(stored, at));
            } else {
                wide.putDouble(real(stored, at));
            }
        }
        return wide.flip();
    }

    private long integer(ByteBuffer stored, int at) {
        long value = field(stored, at, digits.first, digits.count);
        return sign.count == 0 ? value : value << -digits.count >> -digits.count;
    }

    private double real(ByteBuffer stored, int at) {
        int kept = Math.min(digits.count, KEPT_MANTISSA);
        long mantissa = field(stored, at, digits.first + digits.count - kept, kept);
        int power = (int) field(stored, at, exponent.first, exponent.count);
        int fractionBits = impliedOne ? kept : kept - 1;
        double value;
        if (power == (1 << exponent.count) - 1) {
            value = mantissa % (1L << fractionBits) == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        } else {
            long whole = impliedOne && power > 0 ? mantissa | (1L << kept) : mantissa;
            value = Math.scalb((double) whole, Math.max(1, power) - bias - fractionBits);
        }
        return field(stored, at, sign.first, 1) == 0 ? value : -value;
    }

    private long field(ByteBuffer stored, int at, int first, int count) {
        boolean little = stored.order().equals(ByteOrder.LITTLE_ENDIAN);
        long value = 0;
        for (int taken = 0; taken < count; taken += 8 - (first + taken) % 8) {
            int index = (first + taken) / 8;
            long part = stored.get(at + (little ? index : size - 1 - index)) & 0xffL;
            value |= (part >> ((first + taken) % 8)) << taken;
        }
        return value & (-1L >>> -count);
    }

    /** Adds this to a message for another rank. */
    public void put(RankMessage.Out out) {
        out.putInt(size);
        for (Bits bits : new Bits[] {digits, exponent, sign}) {
            out.putInt(bits.first).putInt(bits.count);
        }
        out.putInt(bias).putBoolean(impliedOne);
    }

    /** Takes what {@link #put} added. */
    public static NumberWidening get(RankMessage.In in) {
        return new NumberWidening(in.getInt(), bits(in), bits(in), bits(in), in.getInt(), in.getBoolean());
    }

    private static Bits bits(RankMessage.In in) {
        return new Bits(in.getInt(), in.getInt());
    }
}
