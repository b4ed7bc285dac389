package org.jadios.hdf5.read;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.AdiosException;
import org.jadios.core.config.Settings;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.Hdf5ChunkIndex;
import org.jadios.hdf5.parse.Hdf5Dataset;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Opens, for the reader of array data, what the metadata left to be looked up as it is needed: linked files, large indexes of
 * chunks, and the mappings of virtual datasets. It keeps those that were used last. Thread-safe.
 */
final class OnDemandArrays {
    private static final int KEPT = 64;

    private final Hdf5Data data;
    private final Hdf5File main;

    /** By the identity of a location. */
    private final Map<DataLayout.OnDemand, Hdf5ChunkIndex> indexes = new LinkedHashMap<>(16, 0.75f, true);

    private final Map<DataLayout.OnDemand, VirtualArray> virtuals = new LinkedHashMap<>(16, 0.75f, true);

    OnDemandArrays(Hdf5Data data, FilePool pool, StoragePath path, @Nullable Settings settings) {
        this.data = data;
        main = new Hdf5File(pool, path, settings);
    }

    Hdf5File file(List<String> route) {
        return route.isEmpty() ? main : main.linkedFiles().open(route);
    }

    synchronized Hdf5ChunkIndex index(StoredArray array, DataLayout.OnDemand location) {
        Hdf5ChunkIndex index = indexes.get(location);
        return index != null
                ? index
                : keep(indexes, location, dataset(array, location).chunkIndex(array.extents()));
    }

    synchronized VirtualArray virtual(StoredArray array, DataLayout.OnDemand location) {
        VirtualArray virtual = virtuals.get(location);
        return virtual != null
                ? virtual
                : keep(virtuals, location, new VirtualArray(data, array, dataset(array, location)));
    }

    private Hdf5Dataset dataset(StoredArray array, DataLayout.OnDemand location) {
        Hdf5File file = file(array.route());
        Hdf5Dataset dataset = file.object(location.header()).dataset();
        if (dataset.element().size() != array.size() || !dataset.fits(location, array.extents().length)) {
            throw new AdiosException(array.path() + " in " + file.path() + " changed while it was being read");
        }
        return dataset;
    }

    private static <T> T keep(Map<DataLayout.OnDemand, T> recent, DataLayout.OnDemand location, T opened) {
        recent.put(location, opened);
        if (recent.size() > KEPT) {
            recent.remove(recent.keySet().iterator().next());
        }
        return opened;
    }
}
