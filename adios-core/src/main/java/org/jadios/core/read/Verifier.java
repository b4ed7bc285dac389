package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.Kind;
import org.jadios.Progress;
import org.jadios.UnsupportedException;
import org.jadios.Verification;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.MisplacedBlocks;
import org.jadios.storage.BufferPool;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.Workers;

/**
 * Implements {@code verify}: reads all metadata, attributes and array data of a dataset, and goes on past damage to
 * report all of it.
 */
public final class Verifier {
    private static final int MOST_WAITING = 256;
    private static final long MOST_WAITING_BYTES = Math.min(256 << 20, MemoryBudget.READS_IN_FLIGHT.bytes() / 2);

    /** How many requests a slow storage gets at a time. Chunks then wait to be read together. */
    private final int requests;

    private final List<Chunk> waiting = new ArrayList<>();
    private long waitingBytes;
    private final DataSource data;
    private final Workers workers;
    private final Set<String> damage = new LinkedHashSet<>();
    private final Map<String, StepSet> unchecked = new LinkedHashMap<>();
    private final Map<List<String>, Oddity> oddities = new LinkedHashMap<>();
    private long checkedBytes;

    /** Of every {@code shares} chunks, this reads the one with the index {@code share}. */
    private int share;

    private int shares = 1;
    private long chunksSeen;

    /** Something about a variable that is no damage but probably a mistake: how it first showed, and in which steps. */
    private record Oddity(String first, StepSet steps) {}

    private record Report(
            long stepCount, long checkedBytes, List<String> damage, List<String> unchecked, List<String> notices)
            implements Verification {}

    private record Chunk(String what, long step, StoredVariable variable, long number, long size) {}

    private Verifier(StoragePath path, DataSource data, Workers workers) {
        requests = (int) Math.min(path.storage().costs().concurrentRequests(), MOST_WAITING_BYTES / BufferPool.PIECE);
        this.data = data;
        this.workers = workers;
    }

    /** Verifies a dataset on this rank alone. */
    public static Verification verify(Format format, StoragePath path, Settings given, Progress progress) {
        Settings settings = given.verifyingChecksums();
        try (MetadataSource source = format.openMetadata(path, settings);
                DataSource data = format.openData(path, settings)) {
            return new Verifier(path, data, Workers.of(settings.threads(), 1)).verify(source, progress);
        } catch (DamagedException e) {
            return new Report(0, 0, List.of(Failures.describe(e)), List.of(), List.of());
        }
    }

    /**
     * Returns the damage in the last step of a dataset, reading only one of several shares of its chunks, or none if {@code
     * VerifyChecksums} is off.
     */
    public static List<String> damageOfShare(
            Format format, StoragePath path, MetadataSource source, Settings settings, int share, int shares) {
        long step = source.stepCount() - 1;
        try (DataSource data = format.openData(path, settings)) {
            Verifier verifier = new Verifier(path, data, Workers.of(settings.threads(), shares));
            verifier.share = settings.verifyChecksums() ? share : -1;
            verifier.shares = shares;
            verifier.attempt("metadata", step, () -> verifier.verifyStep(source.step(step), step));
            verifier.attempt("attributes", step, () -> source.attributes(step));
            verifier.readWaiting();
            return List.copyOf(verifier.damage);
        }
    }

    private Verification verify(MetadataSource source, Progress progress) {
        damage.addAll(source.summary().damage());
        damage.addAll(source.harmlessDamage());
        long steps = source.stepCount();
        boolean attributesWhole = true;
        for (long step = 0; step < steps; step++) {
            long number = step;
            attributesWhole &= attempt("metadata", step, () -> verifyStep(source.step(number), number));
            // A step's attributes include those of earlier steps. Stop at the first damage, so that it is reported
            // once.
            attributesWhole = attributesWhole && attempt("attributes", step, () -> verifyAttributes(source, number));
            progress.advanced(step + 1, steps);
        }
        readWaiting();
        List<String> lines = new ArrayList<>();
        unchecked.forEach((what, where) -> lines.add("step " + where + ": " + what));
        List<String> notices = new ArrayList<>(source.summary().notices());
        notices.removeAll(damage);
        oddities.values().forEach(oddity -> notices.add("step " + oddity.steps + ", " + oddity.first));
        return new Report(steps, checkedBytes, List.copyOf(damage), List.copyOf(lines), List.copyOf(notices));
    }

    private static void verifyAttributes(MetadataSource source, long step) {
        if (step == 0 || source.attributesAfter(step - 1, step) == null) {
            source.attributes(step);
        }
    }

    private void verifyStep(StoredStep stored, long step) {
        if (!stored.checked()) {
            noteUnchecked("the metadata has no checksums", step);
        }
        List<VariableSpec<?>> specs = new ArrayList<>(stored.variables());
        damage.addAll(stored.isolatedDamage());
        specs.sort(Comparator.comparing(VariableSpec::name));
        for (VariableSpec<?> spec : specs) {
            String what = "variable '" + spec.name() + "'";
            if (spec.unreadable() != null) {
                noteUnchecked(what + " cannot be read: " + spec.unreadable(), step);
            } else {
                attempt(what, step, () -> {
                    BlockLayout layout = BlockLayout.of(stored.variable(spec.name()));
                    checkPlacement(layout, stored.knowsWriters(), what, step);
                    verifyVariable(layout, what, step);
                });
            }
        }
    }

    private void checkPlacement(BlockLayout layout, boolean knowsWriters, String what, long step) {
        StoredVariable stored = layout.stored();
        if (layout.isEnlarged()) {
            noteOddity(
                    what,
                    "enlarged",
                    step,
                    "blocks lie outside the stored shape %s, so readers show the shape %s"
                            .formatted(Arrays.toString(stored.shape()), Arrays.toString(layout.shape())));
        }
        if (stored.spec().kind() == Kind.GLOBAL_ARRAY) {
            BlockTable blocks = stored.blocks();
            int[] writers = knowsWriters
                    ? blocks.writers()
                    : IntStream.range(0, blocks.size()).toArray();
            MisplacedBlocks found = MisplacedBlocks.find(layout.shape(), writers, blocks.starts(), blocks.counts());
            if (found != null) {
                noteOddity(what, "misplaced", step, found.describe(knowsWriters ? "ranks" : "blocks"));
            }
        }
    }

    private void noteOddity(String what, String kind, long step, String details) {
        oddities.computeIfAbsent(List.of(what, kind), unused -> new Oddity(what + ": " + details, new StepSet()))
                .steps
                .add(step);
    }

    private void verifyVariable(BlockLayout layout, String what, long step) {
        if (!(layout.stored().content() instanceof StoredVariable.Chunks chunks)) {
            return;
        }
        if (!chunks.checked()) {
            noteUnchecked(what + " has no checksums", step);
        }
        ChunkGrid grid = chunks.grid();
        long[] written = grid == null ? null : data.storedChunks(layout.stored());
        if (grid != null && written != null) {
            for (long number : written) {
                check(what, step, layout.stored(), number, Box.ofCount(grid.chunkShape()));
            }
            return;
        }
        if (grid != null) {
            grid.forEachIn(
                    Box.ofCount(layout.shape()), (number, box) -> check(what, step, layout.stored(), number, box));
            return;
        }
        for (int block = 0; block < layout.size(); block++) {
            check(what + ", block " + block, step, layout.stored(), block, layout.box(block));
        }
    }

    private void check(String what, long step, StoredVariable variable, long number, Box box) {
        long size = box.elementCount() * variable.spec().elementSize();
        if (size == 0 || chunksSeen++ % shares != share) {
            return;
        }
        if (size > MOST_WAITING_BYTES - waitingBytes) {
            readWaiting();
        }
        waiting.add(new Chunk(what, step, variable, number, size));
        waitingBytes += size;
        if (requests <= 1 || waiting.size() == MOST_WAITING || waitingBytes >= MOST_WAITING_BYTES) {
            readWaiting();
        }
    }

    /** Reads the waiting chunks at the same time, and reports on them in their order. */
    private void readWaiting() {
        List<Chunk> chunks = List.copyOf(waiting);
        double total = (double) waitingBytes;
        waiting.clear();
        waitingBytes = 0;
        AdiosException[] failures = new AdiosException[chunks.size()];
        Workers.forRequests(requests).forEach(chunks.size(), index -> {
            Chunk chunk = chunks.get((int) index);
            boolean decodes = chunk.variable.chunks().compressed();
            try {
                read(
                        chunk,
                        requests <= 1 || decodes
                                ? workers
                                : Workers.forRequests((int) (requests * (chunk.size / total))));
            } catch (DamagedException | UnsupportedException e) {
                failures[(int) index] = e;
            }
        });
        for (int i = 0; i < failures.length; i++) {
            Chunk chunk = chunks.get(i);
            if (failures[i] != null) {
                report(chunk.what, chunk.step, failures[i]);
            } else if (chunk.variable.chunks().checked()) {
                checkedBytes += chunk.size;
            }
        }
    }

    private void read(Chunk waited, Workers readers) {
        StoredVariable variable = waited.variable;
        long chunk = waited.number;
        long size = waited.size;
        data.checkStored(variable, chunk);
        StoredBytes bytes = data.open(variable, chunk);
        int pieceSize = ChunkFetcher.pieceSizeOf(bytes);
        readers.forEach(
                (size - 1) / pieceSize + 1,
                i -> ChunkFetcher.withPiece(
                        bytes, i * pieceSize, (int) Math.min(pieceSize, size - i * pieceSize), unused -> {}));
        StoredType type = variable.spec().storedType();
        if (type != null && type.refersToFile()) {
            checkReferred(type, bytes, size, data.heapOf(variable));
        }
    }

    /** Follows what the elements of a chunk refer to, such as their strings. */
    private static void checkReferred(StoredType type, StoredBytes bytes, long size, ElementHeap heap) {
        long pieceSize = (long) Math.max(1, BufferPool.PIECE / type.size()) * type.size();
        for (long at = 0; at < size; at += pieceSize) {
            ByteBuffer piece = ByteBuffer.allocate((int) Math.min(pieceSize, size - at));
            bytes.read(at, piece);
            type.checkReferred(piece.flip(), heap);
        }
    }

    private boolean attempt(String what, long step, Runnable check) {
        try {
            check.run();
            return true;
        } catch (DamagedException | UnsupportedException e) {
            readWaiting();
            report(what, step, e);
            return false;
        }
    }

    private void report(String what, long step, AdiosException failure) {
        if (failure instanceof DamagedException) {
            damage.add("step %s, %s: %s".formatted(step, what, failure.getMessage()));
        } else {
            noteUnchecked(what + " cannot be read: " + failure.getMessage(), step);
        }
    }

    private void noteUnchecked(String what, long step) {
        unchecked.computeIfAbsent(what, unused -> new StepSet()).add(step);
    }
}
