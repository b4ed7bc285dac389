package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT8;
import static org.jadios.DataType.STRING;
import static org.jadios.tests.hdf5.H5pyComparison.Outcome.CALLED_DAMAGED;
import static org.jadios.tests.hdf5.H5pyComparison.Outcome.H5PY_CANNOT_READ;
import static org.jadios.tests.hdf5.H5pyComparison.Outcome.REFUSED;
import static org.jadios.tests.hdf5.H5pyComparison.Outcome.RIGHT;
import static org.jadios.tests.hdf5.H5pyComparison.Outcome.WRONG;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Log;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of structure and storage that HDF5 1.14 and HDF5 2 write reads as it does in h5py. */
@Tag("slow")
class StorageKindsTest {
    @TempDir
    static Path dir;

    @BeforeAll
    static void generate() throws IOException {
        Hdf5.python("write_storage.py", Files.createDirectory(dir.resolve("1.14")));
        Hdf5.pythonOfHdf5Two("write_storage.py", Files.createDirectory(dir.resolve("2")));
    }

    private static List<Path> files(String release) throws IOException {
        try (Stream<Path> all = Files.list(dir.resolve(release))) {
            // The oldest format is the same in both releases.
            return all.filter(Files::isRegularFile)
                    .filter(file -> release.equals("1.14") || !file.toString().contains("earliest"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.14", "2"})
    void everythingIsAsH5pyReadsIt(String release, @TempDir Path scratch) throws IOException {
        H5pyComparison comparison = new H5pyComparison(files(release), scratch);
        files(release).forEach(file -> comparison.compare(file, file));
        assertThat(comparison.lines(WRONG, CALLED_DAMAGED, REFUSED, H5PY_CANNOT_READ))
                .isEmpty();
        assertThat(comparison.datasets(RIGHT)).isGreaterThan(500);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"indexes-latest.h5", "many_chunks-earliest.h5", "many_chunks-latest.h5", "virtuals-latest.h5"})
    void boxesAreThePartsOfTheWholeOnEveryRank(String name) {
        ThreadRanks.run(2, comm -> {
            try (ReadEngine in = Steps.io(comm, "").openReader(dir.resolve("2").resolve(name))) {
                in.loadStep(0);
                Random random = new Random(comm.rank());
                in.variables().stream()
                        .filter(variable ->
                                !variable.kind().isValue() && variable.fields().isEmpty() && variable.type() != STRING)
                        .forEach(variable -> compareBoxes(in, variable, random));
            }
        });
    }

    private static void compareBoxes(ReadEngine in, Variable<?> variable, Random random) {
        long[] shape = in.shape(variable, 0);
        long[] strides = BoxWalk.strides(shape);
        int size = variable.elementSize();
        byte[] whole = bytes(in, variable, Box.ofCount(shape));
        for (int round = 0; round < 5; round++) {
            long[] start = Arrays.stream(shape).map(random::nextLong).toArray();
            long[] count = new long[shape.length];
            Arrays.setAll(count, d -> 1 + random.nextLong(Math.min(3000, shape[d] - start[d])));
            Box box = Box.of(start, count);
            ByteBuffer expected = ByteBuffer.allocate((int) box.elementCount() * size);
            long first = IntStream.range(0, shape.length)
                    .mapToLong(d -> start[d] * strides[d])
                    .sum();
            new BoxWalk(count, first, strides, 0, BoxWalk.strides(count))
                    .forEach(
                            0,
                            box.elementCount(),
                            (from, to, length) -> expected.put(whole, (int) from * size, length * size));
            assertThat(bytes(in, variable, box)).as("%s of %s", box, variable).isEqualTo(expected.array());
        }
    }

    private static <A> byte[] bytes(ReadEngine in, Variable<A> variable, Box box) {
        ByteBuffer bytes = ByteBuffer.allocate((int) box.elementCount() * variable.elementSize())
                .order(ByteOrder.LITTLE_ENDIAN);
        in.get(variable, Selection.box(box), Memory.<A>ofBytes(bytes));
        return bytes.array();
    }

    @ParameterizedTest
    @ValueSource(strings = {"FAHD", "FADB", "EAHD", "EAIB", "EASB", "EADB", "BTHD", "BTIN", "BTLF"})
    void aFlippedBitInAnIndexIsDamage(String signature, @TempDir Path scratch) throws IOException {
        byte[] bytes = Files.readAllBytes(dir.resolve("2/many_chunks-latest.h5"));
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        for (int at = text.indexOf(signature); at >= 0; at = text.indexOf(signature, at + 1)) {
            // The trees of types below 10 list links and attributes.
            bytes[at + 14] ^= (byte) (signature.startsWith("BT") && bytes[at + 5] < 10 ? 0 : 1);
        }
        try (ReadEngine in = Adios.open(Files.write(scratch.resolve("flipped.h5"), bytes))) {
            String name = signature.startsWith("FA")
                    ? "/fixed gzip"
                    : signature.startsWith("EA") ? "/middle gzip" : "/two gzip";
            assertThatThrownBy(() -> in.get(in.findVariable(name).orElseThrow(), Selection.all()))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContainingAll(name, "index of chunks", "checksum");
        }
    }

    /** The part of an index that a box does not need is not read, as its damage shows. */
    @ParameterizedTest
    @ValueSource(strings = {"earliest", "latest"})
    void aBoxReadsOnlyItsPartOfAnIndex(String format, @TempDir Path scratch) throws IOException {
        Path file = scratch.resolve("long.h5");
        Hdf5.tool("python", "-c", """
                import h5py, numpy, sys
                with h5py.File(sys.argv[1], "w", libver=sys.argv[2]) as h5:
                    h5.create_dataset("v", data=numpy.full(5000, 7, "i1"), chunks=(1,), maxshape=(None,))
                """, file, format);
        byte[] bytes = Files.readAllBytes(file);
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf(format.equals("latest") ? "EADB" : "TREE")]++;
        try (ReadEngine in = Adios.open(Files.write(file, bytes))) {
            Variable<byte[]> v = in.variable("/v", INT8);
            assertThat(in.get(v, Selection.box(Box.ofCount(1000)))).containsOnly(7);
            assertThatThrownBy(() -> in.get(v, Selection.all())).isInstanceOf(DamagedException.class);
        }
    }

    @Test
    void aFileThatASwmrWriterHasOpenReads() {
        assertThat(Adios.read(dir.resolve("2/special/swmr.h5"), "/v", INT32))
                .isEqualTo(IntStream.range(0, 1000).toArray());
    }

    @Test
    void externalStorageIsReadFromBesideTheFile() {
        try (Log log = new Log();
                ReadEngine in = Adios.open(dir.resolve("2/special/external.h5"))) {
            assertThat(in.get(in.variable("/raw", INT16), Selection.all()))
                    .containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
            assertThat(in.get(in.variable("/half written", INT16), Selection.all()))
                    .containsExactly(7, 7, 0, 0);
            assertThat(log.lines()).hasSize(2);
            assertThat(log.lines().get(0)).contains("/loop", "loop of links");
            assertThat(log.lines().get(1)).contains("c.bin has 4 bytes", "zeros");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"family0.h5", "split-earliest-m.h5", "split-latest-m.h5"})
    void aPartOfSeveralFilesIsNotCalledDamaged(String name) {
        assertThatThrownBy(() -> Adios.open(dir.resolve("2/special").resolve(name)))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("several files");
    }
}
