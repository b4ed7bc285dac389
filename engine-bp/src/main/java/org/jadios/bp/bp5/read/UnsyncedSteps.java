package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.SyncMark;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.BufferPool;
import org.jadios.storage.Host;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.WriterWatch;
import org.jspecify.annotations.Nullable;

/**
 * Hides the last steps of an open BP5 dataset if their bytes are not all there. Steps after the writer's {@link SyncMark}
 * can be in the index before their bytes are on disk: for a while if the writer runs on another host, and for good after a
 * power cut. Such a step, and every later one, counts as unfinished. Steps before the mark are on disk, so a fault in
 * one of those is damage.
 *
 * <p>With or without a mark, this host can show a step of a writer on another host in the index before it shows the step's
 * other bytes. A reader is shown such a step once its metadata is whole and its data files are long enough, or once those
 * bytes are overdue.
 */
final class UnsyncedSteps {
    private final Bp5Folder folder;
    private final Bp5StepIndex index;
    private final WriterWatch writer;
    private final Bp5Metadata steps;
    private final boolean reader;

    /** The number of steps that have been shown, and so stay. */
    private int shown;

    private int hidden;

    /** The first step whose bytes this host does not show yet, or -1, and the {@link System#nanoTime} when that was noticed. */
    private int lateStep = -1;

    private long lateSince;

    UnsyncedSteps(Bp5Folder folder, Bp5StepIndex index, WriterWatch writer, Bp5Metadata steps, boolean reader) {
        this.reader = reader;
        this.folder = folder;
        this.index = index;
        this.writer = writer;
        this.steps = steps;
    }

    /**
     * Corrects the index after a scan.
     *
     * @param canWait whether the caller will ask again, and so need not read a running writer's steps to test them
     */
    void hideIncomplete(boolean canWait) {
        IndexHeader header = index.header();
        hidden = 0;
        boolean news = index.count() > shown || index.damage() != null || !canWait;
        SyncMark mark = news && (header == null || header.active()) ? SyncMark.read(folder) : null;
        if (mark != null && !writer.isRunningHere(mark.token())) {
            hide(mark, canWait);
        }
        if (reader && index.count() > shown && mayBeLate(canWait)) {
            hideLate();
        } else {
            lateStep = -1;
        }
        shown = index.count();
    }

    private boolean mayBeLate(boolean canWait) {
        // A caller that will ask again has just looked for the writer.
        boolean died = !canWait && Objects.requireNonNull(index.header()).active() && writer.hasDied();
        return !died && writer.hasSeenWriterElsewhere();
    }

    private void hideLate() {
        int whole = index.count();
        try (Bp5Data data = new Bp5Data(folder, null)) {
            // The files only grow, so usually the last step answers for all.
            if (!isComplete(whole - 1, data, false)) {
                int last = whole - 1;
                whole = shown;
                while (whole < last && isComplete(whole, data, false)) {
                    whole++;
                }
            }
        }
        if (whole != lateStep) {
            lateSince = System.nanoTime();
        }
        boolean overdue = System.nanoTime() - lateSince
                > Host.of(folder.path()).writeDelay().toNanos();
        lateStep = whole == index.count() || overdue ? -1 : whole;
        if (lateStep >= 0) {
            hidden += index.count() - whole;
            index.endAfter(whole);
        }
    }

    /** Returns whether the last call hid steps that this host can be expected to show soon. */
    boolean areOnTheirWay() {
        return lateStep >= 0;
    }

    private void hide(SyncMark mark, boolean canWait) {
        if (index.count() < mark.steps()) {
            // The mark was read after the index, and may be newer.
            folder.path().expire();
            index.scan();
        }
        if (index.count() < mark.steps()) {
            if (writer.liveToken().filter(mark.token()::equals).isEmpty()) {
                index.lacks(mark.steps());
            }
            return;
        }
        if (mark.bootId() != 0 && mark.bootId() == Host.of(folder.path()).bootId()) {
            // The writer was only killed. All that it wrote is on this host's disk or in its cache, so a fault is
            // damage.
            return;
        }
        int whole = (int) Math.max(mark.steps(), shown);
        if (!canWait || writer.liveToken().filter(mark.token()::equals).isEmpty()) {
            try (Bp5Data data = new Bp5Data(folder, null)) {
                while (whole < index.count() && isComplete(whole, data, true)) {
                    whole++;
                }
            }
        }
        hidden = index.count() - whole;
        index.endAfter(whole);
    }

    /** Returns how many steps the last call hid. */
    int hidden() {
        return hidden;
    }

    /** Returns whether a step's metadata is whole and its data files are long enough, and if asked, whether its data is whole. */
    private boolean isComplete(long number, Bp5Data data, boolean readData) {
        ByteBuffer piece = BufferPool.take();
        try {
            StoredStep step = steps.stepAsStored(number);
            for (VariableSpec<?> spec : step.variables()) {
                if (!spec.kind().isValue() && spec.unreadable() == null) {
                    check(step.variable(spec.name()), data, readData ? piece : null);
                }
            }
            return true;
        } catch (DamagedException e) {
            return false;
        } catch (UnsupportedException writtenByAdios2) {
            return true;
        } finally {
            BufferPool.give(piece);
        }
    }

    private static void check(StoredVariable variable, Bp5Data data, @Nullable ByteBuffer piece) {
        BlockLayout layout = BlockLayout.of(variable);
        for (int block = 0; block < layout.size(); block++) {
            long size = layout.box(block).elementCount() * variable.spec().elementSize();
            if (size > 0) {
                data.checkStored(variable, block);
            }
            if (size > 0 && piece != null) {
                StoredBytes bytes = data.open(variable, block);
                for (long at = 0; at < size; at += BufferPool.PIECE) {
                    bytes.read(at, piece.clear().limit((int) Math.min(BufferPool.PIECE, size - at)));
                }
            }
        }
    }
}
