package org.jadios.core;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.Reduction;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;

/**
 * Brings the hosts' caches up to date when a job on several hosts opens a dataset again. Another host may have replaced or
 * extended its files since, and GlusterFS goes on showing their old names, sizes and bytes for a second unless their folder
 * is listed. A first open lists nothing.
 */
final class HostCaches {
    private static final int REMEMBERED = 256;

    /** The latest datasets that this process has opened, and whether it ever did so together with other hosts. */
    private static final Map<StoragePath, Boolean> OPENED = new LinkedHashMap<>();

    private HostCaches() {}

    /** Called at each open, once all ranks have arrived and before any examines the dataset. Collective. */
    static void refresh(Communicator comm, StoragePath dataset) {
        if (dataset.nativePath().isEmpty()
                && !dataset.storage().capabilities().contains(Storage.Capability.WRITE_IN_PLACE)) {
            // No host stands between a program and an object store.
            return;
        }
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

    /** Notes this open, and returns whether there was an earlier one, and either involves other hosts. */
    private static synchronized boolean wasOpened(StoragePath dataset, boolean withOtherHosts) {
        Boolean earlier = OPENED.get(dataset);
        boolean shared = withOtherHosts || Boolean.TRUE.equals(earlier);
        OPENED.put(dataset, shared);
        if (OPENED.size() > REMEMBERED) {
            OPENED.remove(OPENED.keySet().iterator().next());
        }
        return earlier != null && shared;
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
