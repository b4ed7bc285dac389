package org.jadios.hdf5.write;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StoredVariable;
import org.jadios.hdf5.layout.BlockInfo;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.StepMark;
import org.jadios.hdf5.lib.ElementBytes;
import org.jadios.hdf5.lib.NativeLibrary;
import org.jadios.hdf5.lib.StepGroup;
import org.jadios.hdf5.lib.SteppedFile;
import org.jadios.hdf5.read.Hdf5Metadata;
import org.jadios.hdf5.read.RootGroup;
import org.jadios.storage.BufferPool;
import org.jadios.storage.FileStatus;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Rank 0's part of a writer: the lock, and everything in the file but the arrays' bytes. */
final class StructureWriter implements AutoCloseable {
    /** ADIOS2 cannot open a file with a root attribute of a longer name. */
    private static final int ROOT_NAME_BYTES = 99;

    final Map<String, Declaration> keptDeclarations = new HashMap<>();
    final Map<String, Attribute> attributes = new HashMap<>();
    final Namespace namespace = new Namespace();

    private StoragePath path;
    private final Settings settings;

    private @Nullable SteppedFile file;

    private long keptSteps;
    private long lastNews;
    private long attributeDigest;
    private boolean attributesChanged;
    private boolean toldOfDeflate;

    /** Creates or continues the file. */
    @SuppressWarnings("try")
    StructureWriter(StoragePath dataset, boolean append, Settings settings) {
        this.settings = settings;
        if (dataset.nativePath().isEmpty()) {
            throw new UnsupportedException("the native HDF5 library writes only to the operating system's files");
        }
        // Loads the library, so that a platform without one fails before anything is touched.
        boolean unused = NativeLibrary.isBundled();
        path = Hdf5Names.target(dataset);

        try {
            FileStatus status = path.status();
            if (append && status != null && status.size() > 0) {
                resume();
            }
            if (keptSteps == 0) {
                startAnew(List.of());
            }
        } catch (RuntimeException e) {
            try (StructureWriter failed = this) {
                throw e;
            }
        }

        lastNews = keptSteps - 1;
    }

    private void resume() {
        try (Hdf5Metadata old = new Hdf5Metadata(path, false)) {
            RootGroup root = old.root();
            if (!root.isStepped()) {
                throw new UnsupportedException(path + " is a plain HDF5 file, which has no steps to append to");
            }
            keptSteps = settings.keptSteps(old.stepCount());
            if (keptSteps == 0) {
                return;
            }
            if (root.isTruncated() && old.wholeSteps() < keptSteps) {
                throw new DamagedException(path + " is truncated: a repair keeps its whole steps");
            }
            keptDeclarations.putAll(old.declarations(keptSteps));
            old.definedAttributes(keptSteps - 1).byName().values().forEach(this::set);
            keptDeclarations.keySet().forEach(namespace::add);
            StepTruncation.keep(root, keptSteps, settings.durability() != Settings.Durability.NONE);
            file = new SteppedFile(path, root.file().base(), settings.durability() == Settings.Durability.STEP);
        }
    }

    private void startAnew(List<Attribute> rootAttributes) {
        closeFile();
        SteppedFile.create(path, rootAttributes, 0, settings.durability() != Settings.Durability.NONE);
        file = new SteppedFile(path, 0, settings.durability() == Settings.Durability.STEP);
    }

    private void set(Attribute attribute) {
        Attribute old = attributes.put(attribute.name(), attribute);
        attributeDigest += StepMark.digest(attribute) - (old == null ? 0 : StepMark.digest(old));
    }

    void moved(StoragePath target) {
        path = target;
        Objects.requireNonNull(file).moved(target);
    }

    long keptSteps() {
        return keptSteps;
    }

    OutputFile bytes() {
        return Objects.requireNonNull(file).bytes();
    }

    /**
     * Creates a step's group. The first step's attributes go on the root, where ADIOS2 looks for them. That changes
     * the root in many writes, so it is done in a new file, which replaces the empty one.
     */
    StepGroup beginStep(long step, List<Attribute> changed) {
        Map<Boolean, List<Attribute>> onRoot = changed.stream()
                .collect(Collectors.partitioningBy(attribute -> step == 0
                        && attribute.length() > 0
                        && !attribute.name().equals(Hdf5Names.STEP_COUNT)
                        && attribute.name().getBytes(StandardCharsets.UTF_8).length <= ROOT_NAME_BYTES));
        if (!onRoot.getOrDefault(true, List.of()).isEmpty()) {
            startAnew(onRoot.getOrDefault(true, List.of()));
        }
        changed.forEach(this::set);
        attributesChanged = !onRoot.getOrDefault(false, List.of()).isEmpty();
        return Objects.requireNonNull(file).beginStep(onRoot.getOrDefault(false, List.of()));
    }

    /** Creates an array's dataset. Returns the offsets of a contiguous one's bytes and sums, with -1 for none. */
    long[] create(StepGroup group, ArrayPlan plan) {
        String name = plan.name();
        DataType<?, ?> type = plan.variable.spec().type();
        long[] offsets = {-1, -1};
        if (!plan.replacedCodec.isEmpty() && !toldOfDeflate) {
            toldOfDeflate = true;
            Failures.warn("%s is compressed with deflate in place of %s, so that any HDF5 tool reads it"
                    .formatted(path, plan.replacedCodec));
        }
        if (plan.chunks != null) {
            group.createChunked(Hdf5Names.path(name), type, plan.chunks, plan.level, plan.shuffle, exactName(name));
            return offsets;
        }
        long length = plan.elements * plan.size;
        // A single piece is written whole if any block touches it.
        boolean whole = length <= BufferPool.PIECE
                && IntStream.range(0, plan.blockCount()).anyMatch(b -> !plan.isEmpty(b));
        long used = whole ? 0 : bytes().size();
        offsets[0] = group.allocate(Hdf5Names.path(name), type, plan.extents, exactName(name));
        clear(offsets[0], length, used);
        if (settings.checksums() && length > 0) {
            long[] pages = {Hdf5Checksums.pages(length)};
            offsets[1] = group.allocate(
                    Hdf5Names.sibling(name, Hdf5Names.CHECKSUMS_PREFIX), DataType.UINT32, pages, List.of());
            clear(offsets[1], pages[0] * Integer.BYTES, used);
        }
        return offsets;
    }

    /** Room that the file had already may hold a dropped step's bytes, which must not show through a hole. */
    private void clear(long offset, long length, long used) {
        long end = Math.min(offset + length, used);
        for (long at = offset; at < end; at += BufferPool.PIECE) {
            try (ScratchBuffer zeros = ScratchBuffer.of((int) Math.min(BufferPool.PIECE, end - at))) {
                Hdf5Checksums.zero(zeros.bytes());
                bytes().write(at, zeros.bytes());
            }
        }
    }

    private static List<Attribute> exactName(String name) {
        return name.contains("/") ? List.of(Attribute.of(Hdf5Names.EXACT_NAME, DataType.STRING, name)) : List.of();
    }

    /** Stores the sums of a chunked array. */
    void writeChunkSums(StepGroup group, String name, long[] rows) {
        if (settings.checksums()) {
            long[] extents = {rows.length / 2, 2};
            group.write(Hdf5Names.sibling(name, Hdf5Names.CHECKSUMS_PREFIX), extents, ElementBytes.of(rows), List.of());
        }
    }

    /** Stores the values and the block tables, and commits the step. */
    void commit(StepGroup group, long step, List<StoredVariable> variables) {
        boolean news = attributesChanged;
        long digest = 0;
        for (StoredVariable variable : variables) {
            String name = variable.spec().name();
            if (variable.content() instanceof StoredVariable.Values values) {
                List<byte[]> elements = new ArrayList<>(
                        Collections.nCopies((int) Box.ofCount(variable.shape()).elementCount(), new byte[0]));
                for (int i = 0; i < values.elements().size(); i++) {
                    elements.set(
                            variable.blocks().writers()[i], values.elements().get(i));
                }
                group.write(
                        Hdf5Names.path(name),
                        variable.shape(),
                        ElementBytes.of(variable.spec().type(), elements),
                        exactName(name));
            }
            BlockInfo info = BlockInfo.of(Declaration.of(variable));
            if (info.isNeeded()) {
                long[] extents = {
                    variable.blocks().size(),
                    BlockInfo.columns(variable.spec(), variable.blocks().ndim())
                };
                group.write(
                        Hdf5Names.sibling(name, Hdf5Names.TABLE_PREFIX),
                        extents,
                        ElementBytes.of(BlockInfo.rows(variable)),
                        info.toAttributes());
            }
            digest += StepMark.digest(variable);
            news |= namespace.add(name);
        }
        long nonce = ThreadLocalRandom.current().nextLong();
        Objects.requireNonNull(file).publish(step, new StepMark(lastNews, digest, attributeDigest, nonce, new long[0]));
        lastNews = news ? step : lastNews;
    }

    private void closeFile() {
        SteppedFile open = file;
        file = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {

        boolean opened = file != null;
        closeFile();
        if (opened && settings.durability() != Settings.Durability.NONE) {
            try (OutputFile closed = path.openOutput()) {
                closed.sync();
            }
        }
    }
}
