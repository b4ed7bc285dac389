package org.jadios.core;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.Reduction;
import org.jadios.storage.StoragePath;

/**
 * Brings the hosts' caches up to date when a job on several hosts opens a dataset again. Another host may have replaced or
 * extended its files since, and GlusterFS goes on showing their old names, sizes and bytes for a second unless their folder
 * is listed. A first open lists nothing.
 */
final class HostCaches {
    private static final int REMEMBERED = 256;

    /** The latest datasets that this process has opened together with other hosts. */
    private static final Set<StoragePath> OPENED = new LinkedHashSet<>();

    private HostCaches() {}

    /** Called at each open, once all ranks have arrived and before any examines the dataset. Collective. */
    static void refresh(Communicator comm, StoragePath dataset) {
        if (comm.size() == 1) {
            if (wasOpened(dataset, false)) {
                list(dataset);
            }
            return;
        }
        try (Communicator node = comm.splitByNode()) {
            if (node.allReduce(wasOpened(dataset, node.size() < comm.size()) ? 1L : 0L, Reduction.MAX) > 0) {
                if (node.rank() == 0) {
                    list(dataset);
                }
                node.barrier();
            }
        }
    }

    private static synchronized boolean wasOpened(StoragePath dataset, boolean remember) {
        boolean opened = !OPENED.isEmpty() && OPENED.contains(dataset);
        if (remember && OPENED.add(dataset) && OPENED.size() > REMEMBERED) {
            OPENED.remove(OPENED.iterator().next());
        }
        return opened;
    }

    private static void list(StoragePath dataset) {
        try {
            StoragePath folder = dataset.isFolder() ? dataset : dataset.parent();
            if (folder != null) {
                List<StoragePath> unused = folder.list();
            }
        } catch (AdiosException e) {
            // If the folder is needed, the open reports what is wrong with it.
        }
    }
}
