package org.jadios.tests.hdf5;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.hdf5.layout.Lookup3;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Fuzzer;

/** A program that damages HDF5 files, corrects the checksums of their structures, and reads the results. */
final class Hdf5Fuzzer extends Fuzzer {
    private static final Pattern SIGNATURES =
            Pattern.compile("\\x89HDF|OHDR|OCHK|FRHP|FHIB|BT(HD|IN|LF)|[EF]A(HD|IB|SB|DB)");
    private static final int LONGEST_STRUCTURE = 5000;

    /** The start and the end of each structure that is followed by its checksum. */
    private final List<int[]> structures = new ArrayList<>();

    private int[] places = {};

    public static void main(String[] arguments) throws IOException {
        new Hdf5Fuzzer().fuzz(arguments);
    }

    @Override
    protected void study(byte[] sound) {
        places = placesInUse(sound);
        structures.clear();
        ByteBuffer view = littleEndian(sound);
        SIGNATURES
                .matcher(new String(sound, StandardCharsets.ISO_8859_1))
                .results()
                .forEach(found -> IntStream.range(
                                found.end(), Math.min(found.start() + LONGEST_STRUCTURE, sound.length - 3))
                        .filter(end -> view.getInt(end) != 0 && view.getInt(end) == checksum(sound, found.start(), end))
                        .findFirst()
                        .ifPresent(end -> structures.add(new int[] {found.start(), end})));
    }

    /** Returns the offsets of the bytes outside long runs of zeros, which are most of a small file and never read. */
    static int[] placesInUse(byte[] bytes) {
        return IntStream.range(0, bytes.length)
                .filter(at -> IntStream.range(Math.max(0, at - 8), Math.min(bytes.length, at + 3))
                        .anyMatch(near -> bytes[near] != 0))
                .toArray();
    }

    private static int checksum(byte[] bytes, int from, int to) {
        return Lookup3.of(bytes, from, to - from);
    }

    /** Checksums are made right again, or the mutations would not reach the parsers behind them. */
    @Override
    protected byte[] mutate(byte[] bytes) {
        ByteBuffer view = littleEndian(bytes);
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int at = Math.min(anyPlace(), bytes.length - Long.BYTES);
            if (random.nextInt(7) > 0) {
                damage(bytes, at);
            } else {
                // The address of some structure makes loops.
                view.putLong(
                        at,
                        structures.isEmpty() ? anyPlace() & -8 : structures.get(random.nextInt(structures.size()))[0]);
            }
        }
        structures.forEach(range -> view.putInt(range[1], checksum(bytes, range[0], range[1])));
        return random.nextInt(20) == 0 ? Arrays.copyOf(bytes, anyPlace()) : bytes;
    }

    private int anyPlace() {
        return places[random.nextInt(places.length)];
    }

    @Override
    protected AdiosIO io() {
        return Steps.io("Threads=1");
    }

    /** Reads only corners, because a block that stores no bytes may be of any size. */
    @Override
    protected void readVariable(ReadEngine in, Variable<?> variable, long step) {
        if (variable.unreadableReason().isPresent()) {
            return;
        }
        in.minMax(variable, step);
        in.operators(variable, step);
        if (variable.kind().isValue()) {
            in.get(variable, Selection.block(0).atStep(step));
            return;
        }
        in.blocks(variable, step).stream().limit(4).forEach(block -> {
            Box corner = smallCorner(block.box().count(), variable.elementSize());
            in.get(variable, Selection.block(block.number(), corner).atStep(step));
        });
        if (variable.kind() != Kind.LOCAL_ARRAY) {
            Box corner = smallCorner(in.shape(variable, step), variable.elementSize());
            in.get(variable, Selection.box(corner).atStep(step));
        }
    }

    private static Box smallCorner(long[] extents, int elementSize) {
        return corner(extents, elementSize > 1 << 20 ? 0 : extents.length > 3 || elementSize > 100 ? 1 : 12);
    }

    @Override
    protected void afterReading(Path file) {
        if (random.nextInt(4) == 0) {
            attempt(() -> io().verify(file));
            attempt(() -> io().planRepair(file));
        }
    }
}
