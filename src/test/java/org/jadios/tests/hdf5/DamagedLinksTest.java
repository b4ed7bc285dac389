package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Value;
import org.jadios.WriteEngine;
import org.jadios.hdf5.parse.SymbolLookup;
import org.jadios.hdf5.read.Hdf5Metadata;
import org.jadios.storage.StoragePath;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An append to a long run reads few of the root's links, which have no checksums. So it may write on into a damaged file,
 * and must then neither lose a step that could be read, nor add one that cannot.
 */
@Tag("slow")
class DamagedLinksTest {
    private static final int STEPS = 260;

    @Test
    @SuppressWarnings("try")
    void anAppendAfterAFlippedBitLosesNoStep(@TempDir Path dir) throws IOException {
        Path file = dir.resolve("run.h5");
        append(file, STEPS, new BitSet());
        byte[] sound = Files.readAllBytes(file);
        List<List<Integer>> parts = bytesOfLinks(file, sound);
        Random random = new Random(5);
        // The first of these shift all names, and make the heap longer than the file.
        long heap = 8L * parts.get(0).get(0);
        List<Long> bits =
                new ArrayList<>(List.of(heap + 8 * 24 + 3, heap + 8 * 24 + 6, heap + 8 * 25 + 2, heap + 8 * 14));
        for (int i = 0; i < Tools.repeats(40, 1000); i++) {
            List<Integer> part = parts.get(i % parts.size());
            bits.add(8L * part.get(random.nextInt(part.size())) + random.nextInt(8));
        }
        List<String> losses = new ArrayList<>();
        int appendedToDamage = 0;
        try (Log unused = new Log()) {
            for (long bit : bits) {
                byte[] damaged = sound.clone();
                damaged[(int) (bit / 8)] ^= (byte) (1 << (bit % 8));
                Files.write(file, damaged);
                BitSet promised = readable(file);
                boolean opened = opens(file);
                try {
                    append(file, 2, promised);
                    appendedToDamage += opened ? 0 : 1;
                } catch (DamagedException refused) {
                    // The steps that ended before count.
                }
                promised.andNot(readable(file));
                if (!promised.isEmpty() || (opened && !opens(file))) {
                    losses.add("bit " + bit + " costs the open, or the steps " + promised);
                }
            }
        }
        assertThat(losses).isEmpty();
        assertThat(appendedToDamage).isPositive();
    }

    /** A link's name and its address can each be damaged into those of another step. */
    @ParameterizedTest
    @ValueSource(ints = {0, 8})
    void aLinkThatLeadsToAnotherStepIsDamageThatARepairMends(int field, @TempDir Path dir) throws IOException {
        Path file = dir.resolve("run.h5");
        append(file, 40, new BitSet());
        byte[] bytes = Files.readAllBytes(file);
        int entry = new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("SNOD") + 8;
        System.arraycopy(bytes, entry + field, bytes, entry + 40 + field, 8);
        Files.write(file, bytes);
        assertThatThrownBy(() -> Adios.open(file))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("A repair would keep all 40 steps");
        Adios.create().declareIO("repair").planRepair(file).apply();
        assertThat(opens(file)).isTrue();
        assertThat(readable(file).cardinality()).isEqualTo(40);
    }

    /** Returns the offsets in use of the heap's header, of its names, of the B-tree's nodes and of the symbol nodes. */
    private static List<List<Integer>> bytesOfLinks(Path file, byte[] bytes) {
        List<List<Integer>> parts = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        try (Hdf5Metadata metadata = Hdf5Metadata.forAppend(StoragePath.of(file))) {
            SymbolLookup links =
                    Objects.requireNonNull(metadata.state().steps().root().lookup());
            int heap = (int) links.heapAddress();
            addRange(heap, 32, parts.get(0));
            addRange(
                    heap + 32,
                    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(heap + 8),
                    parts.get(1));
            addNodes(links, links.root(), parts);
        }
        return parts;
    }

    private static void addNodes(SymbolLookup links, SymbolLookup.Child node, List<List<Integer>> parts) {
        List<SymbolLookup.Child> children = links.children(node.address(), node.level());
        if (children.get(0).level() == SymbolLookup.LINK_LEVEL) {
            addRange(node.address(), 8, parts.get(3));
            for (int i = 0; i < children.size(); i++) {
                addRange(node.address() + 8 + 40L * i, 17, parts.get(3));
            }
        } else {
            addRange(node.address(), 32 + 16 * children.size(), parts.get(2));
            children.forEach(child -> addNodes(links, child, parts));
        }
    }

    private static void addRange(long start, int length, List<Integer> offsets) {
        for (int i = 0; i < length; i++) {
            offsets.add((int) start + i);
        }
    }

    private static void append(Path file, int steps, BitSet ended) {
        AdiosIO io = Adios.create().declareIO("append");
        io.setParameter("Durability", "None");
        Value<Integer> number = io.defineValue("number", DataType.INT32);
        try (WriteEngine out = io.openAppender(file)) {
            for (int i = 0; i < steps; i++) {
                int step = (int) out.beginStep();
                out.put(number, step);
                out.endStep();
                ended.set(step);
            }
        }
    }

    private static boolean opens(Path file) {
        try (ReadEngine in = Adios.open(file)) {
            return in.stepCount() > 0;
        } catch (DamagedException e) {
            return false;
        }
    }

    /** Returns the steps that a salvage can read, and checks their values. */
    private static BitSet readable(Path file) {
        AdiosIO io = Adios.create().declareIO("salvage");
        io.setParameter("Salvage", "On");
        BitSet steps = new BitSet();
        try (ReadEngine in = io.openReader(file)) {
            for (int step = 0; step < in.stepCount(); step++) {
                try {
                    assertThat(in.get(in.value("number", DataType.INT32), step)).isEqualTo(step);
                    steps.set(step);
                } catch (AdiosException lost) {
                    // The caller compares.
                }
            }
        }
        return steps;
    }
}
