package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.StoredVariable;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jadios.hdf5.layout.JournalEntry;
import org.jadios.hdf5.layout.JournalEntry.Described;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.ElementType;
import org.jadios.hdf5.parse.Hdf5ChunkIndex;
import org.jadios.hdf5.parse.Hdf5Dataset;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jadios.hdf5.read.StoredArray.Checks;

/** Reads the journal of a file in the Plain or NetCDF layout, and describes for the core the variables that its entries list. */
final class JournalDecoder {
    private static final String JOURNAL_PATH = "/" + JournalEntry.GROUP + "/" + JournalEntry.DATASET;

    private final Hdf5File file;
    private final Hdf5Data data;
    private final boolean verify;
    private final Hdf5Object journalObject;
    private final Hdf5Dataset journal;

    /** A dataset's index of chunks covers all steps, and keeps the nodes that were read last. */
    private final Map<Hdf5Dataset, Hdf5ChunkIndex> indexes = new HashMap<>();

    JournalDecoder(RootGroup root, Hdf5Data data, boolean verify) {
        this.file = root.file();
        this.data = data;
        this.verify = verify;
        journalObject = Objects.requireNonNull(root.journal());
        journal = journalObject.dataset();
        if (journal.extents().length != 2 || journal.element().size() != 1) {
            throw new DamagedException(JOURNAL_PATH + " in " + file.path() + " is not a matrix of bytes");
        }
    }

    Hdf5Layout layout() {
        Attribute name = journalObject.attributes().byName().get(JournalEntry.LAYOUT);
        return Stream.of(Hdf5Layout.PLAIN, Hdf5Layout.NETCDF)
                .filter(layout -> name != null && name.values().equals(List.of(layout.toString())))
                .findFirst()
                .orElseThrow(() -> new UnsupportedException(
                        file.path() + " has a layout that this release does not know: " + name));
    }

    long stepCount() {
        return journal.extents()[0];
    }

    /** Returns whether the journal is still stored so that its rows can be read one by one. */
    boolean hasRowPerStep() {
        return journal.unreadable() == null
                && Arrays.equals(journal.chunkShape(), new long[] {1, JournalEntry.CHUNK_BYTES});
    }

    /** Returns whether a dataset has the type, extents and chunks that the journal describes. */
    boolean fits(Described variable, Hdf5Dataset dataset) {
        ElementType element = dataset.element();
        boolean sameType = element.type() == (variable.type() == DataType.CHAR ? DataType.STRING : variable.type())
                && (variable.type() == DataType.STRING
                        || element.size() == variable.type().size())
                && element.order().equals(ByteOrder.LITTLE_ENDIAN)
                && element.conversion() == null;
        if (!variable.rowPerStep()) {
            return sameType && Arrays.equals(dataset.extents(), variable.extents());
        }
        return sameType
                && startsWith(dataset.extents(), stepCount(), variable.extents())
                && startsWith(dataset.chunkShape(), 1, variable.chunkShape());
    }

    private static boolean startsWith(long[] all, long first, long[] rest) {
        return all.length > 0 && all[0] == first && Arrays.equals(all, 1, all.length, rest, 0, rest.length);
    }

    JournalEntry entry(long step) {
        return file.guard("the journal's entry for step " + step, () -> {
            DataLayout.Chunked row = row(journal, step);
            long[] length = {(long) row.numbers().length * JournalEntry.CHUNK_BYTES};
            return JournalEntry.decode(
                    data.readAll(StoredArray.of(JOURNAL_PATH, journal, length, row, Checks.NONE)), step);
        });
    }

    /** Returns one step's row of a dataset as if it were a dataset of its own. A row of one number gets one dimension. */
    private DataLayout.Chunked row(Hdf5Dataset dataset, long step) {
        long[] chunkShape = dataset.chunkShape();
        if (chunkShape.length == 0) {
            throw new UnsupportedException("another program has replaced its chunks by another kind of storage");
        }
        Hdf5ChunkIndex index = indexes.get(dataset);
        if (index == null) {
            index = dataset.chunkIndex(dataset.extents());
            indexes.put(dataset, index);
        }
        long perRow = index.chunkCount() / Math.max(1, dataset.extents()[0]);
        DataLayout.Chunked row = index.find(step * perRow, (step + 1) * perRow);
        long[] numbers = row.numbers().clone();
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] -= step * perRow;
        }
        return new DataLayout.Chunked(
                chunkShape.length == 1 ? chunkShape : Arrays.copyOfRange(chunkShape, 1, chunkShape.length),
                row.filters(),
                new byte[1],
                numbers,
                row.places());
    }

    StoredVariable decodeForeign(VariableDataset member) {
        return new Hdf5VariableDecoder(file, data, verify, Checks.NONE).decode(member);
    }

    StoredVariable decode(Described variable, VariableDataset member, long step, long nonce) {
        return file.guard("dataset " + member.path(), () -> {
            Hdf5Dataset dataset = member.dataset();
            DataLayout location = variable.rowPerStep() ? row(dataset, step) : dataset.locate();
            if (variable.info().kind().isValue()) {
                return decodeValue(variable, member, location);
            }
            long[] checksums = verify ? variable.checksums() : null;
            if (checksums != null
                    && location instanceof DataLayout.Chunked chunks
                    && Arrays.equals(chunks.chunkShape(), variable.chunkShape())) {
                long[] rows = checksums;
                location = onlyListed(chunks, rows);
                checksums = IntStream.range(0, rows.length / 2)
                        .mapToLong(i -> rows[2 * i + 1])
                        .toArray();
            } else if (variable.chunkShape().length > 0 || !(location instanceof DataLayout.Contiguous)) {
                // A tool such as h5repack has changed the storage that the checksums were made for.
                checksums = null;
            }
            DataLayout.Chunked entry = row(journal, step);
            boolean plainEntry = entry.filters().isEmpty() || entry.places()[2] != 0;
            Checks checks =
                    new Checks(checksums, -1, plainEntry ? entry.places()[0] + JournalEntry.NONCE_OFFSET : -1, nonce);
            StoredArray stored = StoredArray.of(member.path(), dataset, variable.extents(), location, checks);
            return Hdf5VariableDecoder.array(
                    variable.spec(dataset.element().stored(), null),
                    variable.info(),
                    variable.blocks(),
                    variable.extents(),
                    stored,
                    file,
                    verify);
        });
    }

    private StoredVariable decodeValue(Described variable, VariableDataset member, DataLayout location) {
        long[] extents = variable.rowPerStep() && variable.extents().length == 0 ? new long[] {1} : variable.extents();
        ByteBuffer elements =
                data.readAll(StoredArray.of(member.path(), member.dataset(), extents, location, Checks.NONE));
        StoredVariable value = Hdf5VariableDecoder.value(
                variable.spec(), member.dataset(), variable.blocks(), variable.extents(), elements);
        if (verify && !Arrays.equals(variable.checksums(), new long[] {StepMark.digest(value)})) {
            throw Hdf5Checksums.mismatch("its value", file.path());
        }
        return value;
    }

    /** Returns the chunks that have checksums, all of which must be there. A copy of the file may also store its holes. */
    private static DataLayout.Chunked onlyListed(DataLayout.Chunked chunks, long[] checksumRows) {
        long[] numbers = new long[checksumRows.length / 2];
        long[] places = new long[3 * numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = checksumRows[2 * i];
            int found = Arrays.binarySearch(chunks.numbers(), numbers[i]);
            if (found < 0) {
                throw new DamagedException("its chunk " + numbers[i] + " is missing");
            }
            System.arraycopy(chunks.places(), 3 * found, places, 3 * i, 3);
        }
        return new DataLayout.Chunked(chunks.chunkShape(), chunks.filters(), new byte[1], numbers, places);
    }
}
