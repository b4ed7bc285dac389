package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.util.function.LongFunction;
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
import org.jadios.storage.StoredBytes;
import org.jadios.storage.WriterWatch;

/**
 * Hides the last steps of an open BP5 dataset if their bytes are not all there. Steps after the writer's {@link SyncMark}
 * can be in the index before their bytes are on disk: for a while if the writer runs on another host, and for good after a
 * power cut. Such a step, and every later one, counts as unfinished. Steps before the mark are never hidden, so a fault in
 * one of those is damage.
 */
final class UnsyncedSteps {
    private final Bp5Folder folder;
    private final Bp5StepIndex index;
    private final WriterWatch writer;
    private final LongFunction<StoredStep> steps;

    /** The number of steps that have been shown, and so stay. */
    private int shown;

    private int hidden;

    UnsyncedSteps(Bp5Folder folder, Bp5StepIndex index, WriterWatch writer, LongFunction<StoredStep> steps) {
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
        shown = index.count();
    }

    private void hide(SyncMark mark, boolean canWait) {
        if (index.count() < mark.steps()) {
            // The mark was read after the index, and may be newer.
            index.scan();
        }
        if (index.count() < mark.steps()) {
            if (writer.liveToken().filter(mark.token()::equals).isEmpty()) {
                index.lacks(mark.steps());
            }
            return;
        }
        int whole = (int) Math.max(mark.steps(), shown);
        if (!canWait || writer.liveToken().filter(mark.token()::equals).isEmpty()) {
            try (Bp5Data data = new Bp5Data(folder, 0)) {
                while (whole < index.count() && isComplete(whole, data)) {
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

    private boolean isComplete(long number, Bp5Data data) {
        ByteBuffer piece = BufferPool.take();
        try {
            StoredStep step = steps.apply(number);
            for (VariableSpec<?> spec : step.variables()) {
                if (!spec.kind().isValue() && spec.unreadable() == null) {
                    readAll(step.variable(spec.name()), data, piece);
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

    private static void readAll(StoredVariable variable, Bp5Data data, ByteBuffer piece) {
        BlockLayout layout = BlockLayout.of(variable);
        for (int block = 0; block < layout.size(); block++) {
            long size = layout.box(block).elementCount() * variable.spec().elementSize();
            if (size > 0) {
                data.checkStored(variable, block);
                StoredBytes bytes = data.open(variable, block);
                for (long at = 0; at < size; at += BufferPool.PIECE) {
                    bytes.read(at, piece.clear().limit((int) Math.min(BufferPool.PIECE, size - at)));
                }
            }
        }
    }
}
