package org.jadios.hdf5.layout;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;

/**
 * The attribute that marks a step's group as written by jadios, and holds checksums of what the step describes. It is an
 * int64 array: the layout's version, then these fields.
 *
 * @param previous an earlier step, or -1, such that no step in between brought a new variable or attribute, or changed an
 *     attribute that this step does not change again
 * @param variables the sum of the {@link #digest(StoredVariable) digests} of the step's variables
 * @param attributes the sum of the {@link #digest(Attribute) digests} of the attributes in force
 * @param nonce a random number, by which a reader notices that the step was written anew
 * @param digests those of the variables in rising order, by which one is verified without reading the others. Optional.
 */
@SuppressWarnings("ArrayRecordComponent")
public record StepMark(long previous, long variables, long attributes, long nonce, long[] digests) {
    /** The attribute's name. */
    public static final String NAME = "jadios_step";

    /** The version of the layout. */
    public static final int VERSION = 1;

    /** Where the nonce lies in the attribute's bytes. */
    public static final int NONCE_OFFSET = 4 * Long.BYTES;

    private static final int FIXED_FIELDS = 5;

    /** Returns the mark of a step that is being written, whose variables have the given digests. Sorts them. */
    public static StepMark of(long previous, long[] digests, long attributes) {
        Arrays.sort(digests);
        long sum = 0;
        for (long digest : digests) {
            sum += digest;
        }
        return new StepMark(
                previous, sum, attributes, ThreadLocalRandom.current().nextLong(), digests);
    }

    /** Decodes the mark of the given step. */
    public static StepMark of(Attribute attribute, long step) {
        long[] fields = attribute.type() == DataType.INT64 ? attribute.array(DataType.INT64) : new long[0];
        if (fields.length > 0 && fields[0] > VERSION) {
            throw new UnsupportedException(
                    "step %s has layout version %s, and this release reads %s".formatted(step, fields[0], VERSION));
        }
        if (fields.length < FIXED_FIELDS || fields[0] != VERSION || fields[1] < -1 || fields[1] >= step) {
            throw new DamagedException("the attribute " + NAME + " of step " + step + " is invalid");
        }
        return new StepMark(
                fields[1], fields[2], fields[3], fields[4], Arrays.copyOfRange(fields, FIXED_FIELDS, fields.length));
    }

    /** Returns the attribute to store. */
    public Attribute toAttribute() {
        long[] fields = Arrays.copyOf(
                new long[] {VERSION, previous, variables, attributes, nonce}, FIXED_FIELDS + digests.length);
        System.arraycopy(digests, 0, fields, FIXED_FIELDS, digests.length);
        return Attribute.ofArray(NAME, DataType.INT64, fields);
    }

    /** Returns whether the variable is one whose digest the mark lists. */
    public boolean lists(StoredVariable variable) {
        return digests.length > 0 && Arrays.binarySearch(digests, digest(variable)) >= 0;
    }

    /** Returns whether the mark lists all of the step's variables, and each of their digests is among the given ones. */
    public boolean isCoveredBy(Set<Long> found) {
        long sum = 0;
        for (long digest : digests) {
            if (!found.contains(digest)) {
                return false;
            }
            sum += digest;
        }
        return sum == variables;
    }

    /** Returns the CRC32C of all that describes a variable, and of a value's elements. */
    public static long digest(StoredVariable variable) {
        return digest(variable, BlockInfo.rows(variable));
    }

    /** Like {@link #digest(StoredVariable)}, for a variable whose block table is encoded already. */
    public static long digest(StoredVariable variable, long[] rows) {
        ByteBuilder bytes = new ByteBuilder();
        putText(bytes, variable.spec().name());
        putText(bytes, variable.spec().declaredType().name());
        putText(bytes, BlockInfo.word(variable.spec().kind()));
        long[] shape = BlockLayout.of(variable).shape();

        bytes.putLong(variable.joinedDimension()).putLongs(shape, shape.length).putLongs(rows, rows.length);
        if (variable.content() instanceof StoredVariable.Values values) {
            for (byte[] element : values.elements()) {
                bytes.putInt(element.length).put(element);
            }
        }
        return Integer.toUnsignedLong(Hdf5Checksums.crc(bytes.view()));
    }

    /** Returns the CRC32C of an attribute. */
    public static long digest(Attribute attribute) {
        ByteBuilder bytes = new ByteBuilder();
        putText(bytes, attribute.name());
        putText(bytes, attribute.type().name());
        bytes.putByte(attribute.isArray() ? 1 : 0);
        if (attribute.type() == DataType.STRING) {
            for (byte[] text : attribute.array(DataType.STRING_BYTES)) {
                bytes.put(text).putByte(0);
            }
        } else {
            bytes.put(ElementArray.encode(attribute.type(), attribute.array(attribute.type())));
        }
        return Integer.toUnsignedLong(Hdf5Checksums.crc(bytes.view()));
    }

    private static void putText(ByteBuilder bytes, String text) {
        bytes.put(text.getBytes(StandardCharsets.UTF_8)).putByte(0);
    }
}
