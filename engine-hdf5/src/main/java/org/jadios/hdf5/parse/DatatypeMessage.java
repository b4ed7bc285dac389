package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Attributes;
import org.jadios.core.engine.NumberWidening;
import org.jadios.core.engine.NumberWidening.Bits;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.StoredType.Form;
import org.jadios.core.engine.StoredType.Member;

/** Decodes HDF5's datatype messages, of versions 1 to 5 (HDF5 File Format Specification, IV.A.2.d). */
final class DatatypeMessage {
    /** The deepest nesting of compounds, arrays, sequences and enumerations. */
    static final int MAX_DEPTH = 32;

    private static final int INTEGER = 0;
    private static final int FLOATING_POINT = 1;
    private static final int TIME = 2;
    private static final int STRING = 3;
    private static final int BIT_FIELD = 4;
    private static final int OPAQUE = 5;
    private static final int COMPOUND = 6;
    private static final int REFERENCE = 7;
    private static final int ENUMERATION = 8;
    private static final int VARIABLE_LENGTH = 9;
    private static final int ARRAY = 10;
    private static final int COMPLEX = 11;

    private static final int NEWEST_VERSION = 5;
    private static final int IMPLIED_ONE = 2;

    /** The names that programs give the two parts of a complex number. */
    private static final Set<String> COMPLEX_PARTS = Set.of("r i", "re im", "real imag", "freal fimg", "dreal dimg");

    private final ByteBuffer bytes;
    private final int addressBytes;
    private int depth;

    private DatatypeMessage(ByteBuffer bytes, int addressBytes) {
        this.bytes = bytes;
        this.addressBytes = addressBytes;
    }

    static StoredType decode(AddressSpace space, ByteBuffer message) {
        return new DatatypeMessage(message.slice().order(ByteOrder.LITTLE_ENDIAN), space.addressBytes()).next();
    }

    private StoredType next() {
        int head = bytes.getInt();
        int version = head >> 4 & 15;
        int flags = head >>> 8;
        int size = bytes.getInt();
        if (version == 0 || size == 0) {
            throw new DamagedException("its datatype has the version " + version + " and " + size + " bytes");
        } else if (version > NEWEST_VERSION) {
            throw new UnsupportedException("its datatype has the unknown version " + version);
        } else if (size < 0 || size > AddressSpace.MAX_STRUCTURE_BYTES) {
            throw new UnsupportedException("its elements of " + Integer.toUnsignedString(size)
                    + " bytes pass the limit, an eighth of the heap");
        } else if (++depth > MAX_DEPTH) {
            throw new UnsupportedException("its datatype is nested more than " + MAX_DEPTH + " deep");
        }
        ByteOrder order = (flags & 1) == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        StoredType type = switch (head & 15) {
            case INTEGER -> integer(size, (flags & 8) != 0, order, new Bits(bytes.getChar(), bytes.getChar()));
            case BIT_FIELD -> integer(size, false, order, new Bits(bytes.getChar(), bytes.getChar()));
            case TIME -> integer(size, true, order, new Bits(0, bytes.getChar()));
            case FLOATING_POINT -> real(size, flags, order);
            case STRING -> StoredType.string(padding(flags & 15), size);
            case OPAQUE -> {
                AddressSpace.skip(bytes, flags & 255);
                yield StoredType.opaque(size);
            }
            case COMPOUND -> compound(size, flags & 0xffff, version);
            case REFERENCE -> reference(size, flags & 15);
            case ENUMERATION -> enumeration(flags & 0xffff, version);
            case VARIABLE_LENGTH -> variableLength(size, (flags & 15) == 1);
            case ARRAY -> array(version);
            case COMPLEX -> complex(size, flags);
            default -> throw new UnsupportedException("its datatype has the unknown class " + (head & 15));
        };
        if (type.size() != size) {
            throw new DamagedException("its datatype has " + size + " bytes, but its parts have " + type.size());
        }
        depth--;
        return type;
    }

    private static Form padding(int code) {
        return switch (code) {
            case 0 -> Form.TERMINATED_TEXT;
            case 1 -> Form.ZERO_PADDED_TEXT;
            case 2 -> Form.SPACE_PADDED_TEXT;
            default -> throw new UnsupportedException("its strings have the unknown padding " + code);
        };
    }

    private static StoredType integer(int size, boolean signed, ByteOrder order, Bits digits) {
        if (size > Long.BYTES) {
            return StoredType.opaque(size);
        }
        DataType<?, ?> type = switch (size) {
            case 1 -> signed ? DataType.INT8 : DataType.UINT8;
            case 2 -> signed ? DataType.INT16 : DataType.UINT16;
            case 3, 4 -> signed ? DataType.INT32 : DataType.UINT32;
            default -> signed ? DataType.INT64 : DataType.UINT64;
        };
        if (size == type.size() && digits.first() == 0 && digits.count() == 8 * size) {
            return StoredType.number(type, size, order, null);
        }
        Bits sign = signed ? new Bits(digits.first() + digits.count() - 1, 1) : Bits.NONE;
        return StoredType.number(type, size, order, new NumberWidening(size, digits, Bits.NONE, sign, 0, false));
    }

    private StoredType real(int size, int flags, ByteOrder order) {
        bytes.getInt(); // The offset and the precision follow from the fields.
        Bits exponent = new Bits(bytes.get() & 0xff, bytes.get() & 0xff);
        Bits mantissa = new Bits(bytes.get() & 0xff, bytes.get() & 0xff);
        int bias = bytes.getInt();
        int sign = flags >> 8 & 0xff;
        boolean impliedOne = (flags >> 4 & 3) == IMPLIED_ONE;
        if ((flags & 0x40) != 0) {
            throw new UnsupportedException("its numbers have the byte order of a VAX");
        } else if (exponent.count() == 0) {
            throw new DamagedException("its floating-point format has no exponent");
        }
        boolean usual = mantissa.first() == 0
                && exponent.first() == mantissa.count()
                && sign == exponent.first() + exponent.count()
                && bias == (1 << (exponent.count() - 1)) - 1;
        if (usual
                && size == 16
                && sign == 79
                && mantissa.count() == 64
                && !impliedOne
                && order.equals(ByteOrder.LITTLE_ENDIAN)) {
            return StoredType.number(DataType.LONG_DOUBLE);
        }
        boolean java = usual
                && impliedOne
                && sign == 8 * size - 1
                && mantissa.count() == (size == 4 ? 23 : size == 8 ? 52 : -1);
        return StoredType.number(
                size <= 4 ? DataType.FLOAT32 : DataType.FLOAT64,
                size,
                order,
                java ? null : new NumberWidening(size, mantissa, exponent, new Bits(sign, 1), bias, impliedOne));
    }

    /** Takes a name that ends with a zero. Before version 3 it is padded to a multiple of 8 bytes. */
    private String name(int version) {
        int start = bytes.position();
        String name = AddressSpace.text(bytes);
        int length = 1;
        while (bytes.get() != 0) {
            length++;
        }
        bytes.position(start + (version < 3 ? (length + 7) & -8 : length));
        return name;
    }

    private StoredType compound(int size, int count, int version) {
        List<Member> members = new ArrayList<>();
        while (members.size() < count) {
            String name = name(version);
            int offset = (int) AddressSpace.number(bytes, version < 3 ? Integer.BYTES : AddressSpace.bytesFor(size));
            long[] extents = {};
            if (version == 1) {
                // The number of dimensions, 11 unused bytes, and room for four extents.
                ByteBuffer own = AddressSpace.take(bytes, 28);
                extents = extents(own.get(), own.position(12));
            }
            StoredType type = next();
            members.add(new Member(name, offset, extents.length == 0 ? type : StoredType.array(extents, type)));
        }
        boolean pair = count == 2
                && COMPLEX_PARTS.contains(
                        members.get(0).name() + " " + members.get(1).name());
        return pair ? pair(size, members.get(0), members.get(1)) : StoredType.compound(size, members);
    }

    /** Returns a complex number if Java has a type for it, and otherwise a compound of its parts. */
    private static StoredType pair(int size, Member real, Member imaginary) {
        StoredType part = real.type();
        boolean fits = isJavaReal(part)
                && isJavaReal(imaginary.type())
                && part.type() == imaginary.type().type()
                && part.order().equals(imaginary.type().order())
                && real.offset() == 0
                && imaginary.offset() == part.size()
                && size == 2 * part.size();
        return fits
                ? StoredType.number(size == 8 ? DataType.COMPLEX64 : DataType.COMPLEX128, size, part.order(), null)
                : StoredType.compound(size, List.of(real, imaginary));
    }

    private static boolean isJavaReal(StoredType part) {
        return part.form() == Form.NUMBER
                && part.conversion() == null
                && (part.type() == DataType.FLOAT32 || part.type() == DataType.FLOAT64);
    }

    private StoredType complex(int size, int flags) {
        if ((flags & 7) != 1) {
            throw new UnsupportedException("its complex numbers are not a real and an imaginary part of one type");
        }
        StoredType part = next();
        return pair(size, new Member("r", 0, part), new Member("i", part.size(), part));
    }

    private static StoredType reference(int size, int kind) {
        return StoredType.string(
                kind == 0 ? Form.OBJECT_REFERENCE : kind == 1 ? Form.REGION_REFERENCE : Form.TAGGED_REFERENCE, size);
    }

    private StoredType enumeration(int count, int version) {
        StoredType base = next();
        List<String> names = new ArrayList<>();
        while (names.size() < count) {
            names.add(name(version));
        }
        ByteBuffer stored = AddressSpace.take(bytes, (long) count * base.size());
        if (base.form() != Form.NUMBER || !base.type().isReal()) {
            return base;
        }
        List<Object> values =
                Attributes.ofBytes("", base.type(), true, base.numbers(stored)).values();
        Map<String, Long> byName = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            byName.put(
                    names.get(i), base.type().trueValue((Number) values.get(i)).longValue());
        }
        return base.withEnumValues(byName);
    }

    private StoredType variableLength(int size, boolean text) {
        StoredType item = next();
        // The number of items, the address of a heap and an index in it.
        if (size < 2 * Integer.BYTES + addressBytes) {
            throw new DamagedException("its elements of variable length cannot have " + size + " bytes");
        }
        return text ? StoredType.string(Form.HEAP_TEXT, size) : StoredType.sequence(size, item);
    }

    private StoredType array(int version) {
        int ndim = bytes.get();
        AddressSpace.skip(bytes, version < 3 ? 3 : 0);
        long[] extents = extents(ndim, bytes);
        // The older versions have room for an order of the dimensions, which was never used.
        AddressSpace.skip(bytes, version < 3 ? Integer.BYTES * ndim : 0);
        return StoredType.array(extents, next());
    }

    private static long[] extents(int ndim, ByteBuffer from) {
        if (ndim < 0 || ndim > Dataspace.MAX_DIMENSIONS) {
            throw new DamagedException("its elements cannot be arrays of " + (ndim & 0xff) + " dimensions");
        }
        long[] extents = new long[ndim];
        for (int d = 0; d < ndim; d++) {
            extents[d] = Integer.toUnsignedLong(from.getInt());
        }
        return extents;
    }
}
