package org.jadios.bp.bp5.task;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.WriterMap;
import org.jadios.bp.bp5.write.CommitLog;
import org.jadios.bp.bp5.write.GatheredRecords;
import org.jadios.bp.bp5.write.InheritedFields;
import org.jadios.bp.bp5.write.KeptSteps;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.TaskFormat;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The driver's part of a step that tasks write. It renames the chosen attempts' files to new subfiles, and commits their
 * records as rank 0 of any writer does. A task without blocks is a writer of the step's first subfile.
 */
public final class Bp5Committer implements TaskFormat.Committer {
    private final Bp5Folder folder;
    private final CommitLog log;
    private final long keptSteps;
    private final GatheredRecords records = new GatheredRecords(new ArrayList<>(), new LinkedHashMap<>());
    /** The subfiles that no step names yet. */
    private final List<StoragePath> adopted = new ArrayList<>();

    private int nextSubfile;
    private boolean closed;

    /** Creates or continues the dataset's metadata files. */
    public Bp5Committer(WriteRequest request) {
        folder = new Bp5Folder(request.dataset());
        log = CommitLog.of(request);
        try {
            log.start();
        } catch (RuntimeException | Error e) {
            try (log) {
                throw e;
            }
        }
        keptSteps = log.steps();
    }

    @Override
    public long keptSteps() {
        return keptSteps;
    }

    @Override
    public @Nullable Declaration keptDeclaration(String name) {
        KeptSteps kept = log.kept();
        return kept == null ? null : kept.declaration(name);
    }

    @Override
    public Map<String, Attribute> keptAttributes() {
        KeptSteps kept = log.kept();
        return kept == null ? Map.of() : kept.attributes();
    }

    @Override
    public byte[] ticket(int tasks) {
        KeptSteps kept = log.kept();
        return new Bp5Ticket(log.salt(), keptSteps, kept == null ? InheritedFields.NONE : kept.inheritance(tasks))
                .encode();
    }

    @Override
    public void adopt(List<TaskFormat.Finished> parts) {
        int first = firstUnusedSubfile();
        nextSubfile = first;
        for (TaskFormat.Finished part : parts) {
            StoragePath file = part.file();
            int subfile = file == null ? first : nextSubfile++;
            if (file != null) {
                StoragePath target = folder.subfile(subfile);
                file.renameTo(target);
                adopted.add(target);
                if (keptSteps > 0) {
                    target.copyPermissionsFrom(folder.index());
                }
            }
            RankMessage.In in = new RankMessage.In(part.record());
            records.shares()
                    .add(new GatheredRecords.Share(
                            records.shares().size(), subfile, 0, ByteBuffer.wrap(in.getBytes())));
            byte[] format = in.getBytes();
            records.formats().putIfAbsent(FormatId.read(ByteBuffer.wrap(format), 16), format);
        }
        folder.path().syncFolder();
    }

    /** Returns a number above those of all files, and of those that the last step names but never needed. */
    private int firstUnusedSubfile() {
        long last = -1;
        for (StoragePath entry : folder.entries()) {
            last = Math.max(last, Bp5Folder.subfileNumber(entry.name()));
        }
        KeptSteps kept = log.kept();
        WriterMap map = kept == null ? null : kept.lastMap();
        for (int writer = 0; map != null && writer < map.writers(); writer++) {
            last = Math.max(last, map.subfile(writer));
        }
        return Math.toIntExact(last + 1);
    }

    @Override
    public void commit(Step step) {
        // From here on even a failure may leave a step that names them.
        adopted.clear();
        log.commit(records, nextSubfile, step.attributes());
    }

    @Override
    public void sync() {
        log.sync();
    }

    @Override
    public void markSynced(long steps) {
        log.markSynced(steps);
    }

    @Override
    public void publish() {
        log.publish();
    }

    @Override
    public void moved(StoragePath dataset) {
        log.moved(dataset);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (log) {
                adopted.forEach(StoragePath::delete);
            }
        }
    }
}
