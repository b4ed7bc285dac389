package org.jadios.bp.bp5.write;

import java.util.ArrayList;
import java.util.List;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.core.engine.RepairPlan;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jadios.storage.WriterLock;

/**
 * Plans and carries out the repair of a BP5 dataset: it truncates the metadata files after the last whole step, and marks
 * the dataset as closed. Data files keep their spare bytes, which harm no reader. In an object store, those that no
 * step uses are deleted.
 *
 * <p>It refuses while a jadios writer holds the dataset's lock. An ADIOS2 writer uses no lock, and is noticed only if the
 * dataset changes between planning and carrying out.
 */
public final class Bp5Repair implements RepairPlan {
    private final Bp5Folder folder;
    private final Findings findings;
    private final boolean staleLock;

    /**
     * The state of a dataset.
     *
     * @param found the present lengths of the files
     * @param kept those that they should have
     * @param unused the data files to delete
     */
    private record Findings(
            MetadataFileLengths found, MetadataFileLengths kept, boolean active, List<StoragePath> unused) {}

    /** Works out the repair, and changes nothing. */
    public Bp5Repair(Bp5Folder folder) {
        this.folder = folder;
        findings = examine(folder);
        staleLock = WriterLock.abandoned(folder.lock());
    }

    private static Findings examine(Bp5Folder stored) {
        SubfileSet objects = stored.path().storage().isObjectStore() ? new SubfileSet(stored) : null;
        Bp5Folder folder = new Bp5Folder(stored.path().cached());
        try (ExistingDataset survey = new ExistingDataset(folder);
                FilePool files = new FilePool(1)) {
            long steps = survey.stepsBeforeLostFormat(survey.index.count());
            while (steps > 0 && survey.faultOf(steps - 1) != null) {
                steps--;
            }
            MetadataFileLengths found = new MetadataFileLengths(
                    survey.index.count() + survey.index.hiddenSteps() + survey.metadata.incompleteSteps(),
                    files.size(folder.index()),
                    folder.metadata().exists() ? files.size(folder.metadata()) : 0,
                    folder.formats().exists() ? files.size(folder.formats()) : 0);
            return new Findings(
                    found,
                    survey.endsAfter(steps),
                    survey.metadata.summary().unclosed(),
                    objects == null ? List.of() : objects.unusedBy(survey, steps));
        }
    }

    @Override
    public List<String> actions() {
        List<String> actions = new ArrayList<>();
        if (findings.kept.index() == 0) {
            actions.add("write the header of md.idx");
        } else {
            addTruncation(actions, "md.idx", findings.found.index(), findings.kept.index());
        }
        addTruncation(actions, "md.0", findings.found.metadata(), findings.kept.metadata());
        addTruncation(actions, "mmd.0", findings.found.formats(), findings.kept.formats());
        if (!findings.unused.isEmpty()) {
            actions.add("remove %s data file(s) that no step uses, from %s on"
                    .formatted(findings.unused.size(), findings.unused.get(0).name()));
        }
        if (findings.active) {
            actions.add("mark the dataset as closed");
        }
        if (staleLock) {
            actions.add("remove the dead writer's " + folder.lock().name());
        }
        return actions;
    }

    private static void addTruncation(List<String> actions, String file, long from, long to) {
        if (to < from) {
            actions.add("truncate %s from %s to %s bytes".formatted(file, from, to));
        }
    }

    @Override
    public long keptSteps() {
        return findings.kept.steps();
    }

    @Override
    public long droppedSteps() {
        return findings.found.steps() - findings.kept.steps();
    }

    @Override
    public boolean carryOut() {
        return WriterLock.whileHolding(folder.lock(), folder.path(), () -> {
            MetadataObjects objects = folder.path().storage().isObjectStore()
                    ? new MetadataObjects(folder, new Bp5Folder(folder.path().cached()))
                    : null;
            if (!examine(folder).equals(findings)) {
                return false;
            }
            if (objects != null) {
                objects.truncate(findings.kept);
                StoredObject.deleteAll(findings.unused);
                objects.finish();
                folder.syncMark().delete();
                return true;
            }
            try (MetadataFiles files = new MetadataFiles(folder, findings.kept)) {
                if (findings.kept.index() == 0) {
                    files.writeHeader(IndexHeader.create());
                }
                files.truncate(true);
                files.finish(true);
            }
            folder.syncMark().delete();
            return true;
        });
    }
}
