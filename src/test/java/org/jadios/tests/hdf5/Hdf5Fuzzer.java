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
            Pattern.compile("\\x89HDF|OHDR|OCHK|FRHP|FHIB|SMTB|BT(HD|IN|LF)|[EF]A(HD|IB|SB|DB)");
    private static final int LONGEST_STRUCTURE = 9000;

    /** The start and the end of each structure that is followed by its checksum. */
    private final List<int[]> structures = new ArrayList<>();

    /** The start, the place of the checksum and the length of each direct block of a fractal heap. */
    private final List<int[]> heapBlocks = new ArrayList<>();

    private int[] places = {};

    public static void main(String[] arguments) throws IOException {
        new Hdf5Fuzzer().fuzz(arguments);
    }

    @Override
    protected void study(byte[] sound) {
        places = placesInUse(sound);
        structures.clear();
        heapBlocks.clear();
        String text = new String(sound, StandardCharsets.ISO_8859_1);
        SIGNATURES.matcher(text).results().forEach(found -> {
            int next = addStructure(sound, found.start());
            // The pages of an array follow its data block, and have no signature.
            while (next > 0 && found.group().endsWith("ADB")) {
                next = addStructure(sound, next);
            }
        });
        // The mappings of a virtual dataset are an object in a global heap, after a header of 16 bytes.
        Pattern.compile("GCOL").matcher(text).results().forEach(found -> {
            ByteBuffer view = littleEndian(sound);
            for (int at = found.start() + 16; at + 16 < sound.length && view.getChar(at) != 0; ) {
                int end = at + 16 + view.getInt(at + 8) - 4;
                if (end < at + 12 || end > sound.length - 4) {
                    return;
                } else if (end > at + 16 && view.getInt(end) == checksum(sound, at + 16, end)) {
                    structures.add(new int[] {at + 16, end});
                }
                at += (end + 4 - at + 7) & -8;
            }
        });
        Pattern.compile("FHDB").matcher(text).results().forEach(found -> addHeapBlock(sound, found.start()));
    }

    /** Returns the end of the checksum of the structure that starts at an offset, or -1 if none does. */
    private int addStructure(byte[] sound, int start) {
        ByteBuffer view = littleEndian(sound);
        for (int end = start + 4; end < Math.min(start + LONGEST_STRUCTURE, sound.length - 3); end++) {
            if (view.getInt(end) != 0 && view.getInt(end) != -1 && view.getInt(end) == checksum(sound, start, end)) {
                structures.add(new int[] {start, end});
                return end + 4;
            }
        }
        return -1;
    }

    private void addHeapBlock(byte[] sound, int start) {
        for (int length = 512; length <= Math.min(4096, sound.length - start); length *= 2) {
            for (int at = start + 9; at <= start + 18; at++) {
                int[] block = {start, at, length};
                if (checksumOfHeapBlock(sound, block) == littleEndian(sound).getInt(at)) {
                    heapBlocks.add(block);
                }
            }
        }
    }

    private static int checksumOfHeapBlock(byte[] bytes, int[] block) {
        ByteBuffer copy = littleEndian(Arrays.copyOfRange(bytes, block[0], block[0] + block[2]));
        return Lookup3.of(copy.putInt(block[1] - block[0], 0));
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
        heapBlocks.forEach(block -> view.putInt(block[1], checksumOfHeapBlock(bytes, block)));
        structures.forEach(range -> view.putInt(range[1], checksum(bytes, range[0], range[1])));
        return random.nextInt(20) == 0 ? Arrays.copyOf(bytes, anyPlace()) : bytes;
    }

    /** Half of all places are in a structure, so that small ones among large arrays get their share. */
    private int anyPlace() {
        if (!structures.isEmpty() && random.nextBoolean()) {
            int[] range = structures.get(random.nextInt(structures.size()));
            return random.nextInt(range[0], range[1]);
        }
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
