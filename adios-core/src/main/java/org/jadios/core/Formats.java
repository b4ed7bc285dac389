package org.jadios.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.engine.Format;
import org.jadios.storage.FileStatus;
import org.jadios.storage.StoragePath;

/** Chooses among the engines on the class path. */
final class Formats {
    private static final List<Format> ALL = load();

    private Formats() {}

    private static List<Format> load() {
        List<Format> formats = new ArrayList<>();
        ServiceLoader.load(Format.class, Formats.class.getClassLoader()).forEach(formats::add);
        return List.copyOf(formats);
    }

    static Format named(String name) {
        for (Format format : ALL) {
            if (format.name().equals(name)) {
                return format;
            }
        }
        throw new UnsupportedException("the %s engine is not on the class path: add org.jadios:engine-%s"
                .formatted(name, name.equals("HDF5") ? "hdf5" : "bp"));
    }

    /** Returns the format of the content at a path, if there is a dataset. */
    static Optional<Format> find(StoragePath dataset) {
        for (Format format : ALL) {
            if (format.recognizes(dataset)) {
                return Optional.of(format);
            }
        }
        return Optional.empty();
    }

    /** Returns the format of a dataset that must be there. */
    static Format of(StoragePath dataset) {
        return find(dataset).orElseThrow(() -> {
            if (!dataset.exists()) {
                return new NotFoundException("there is no such file or folder");
            }

            return new UnsupportedException("it is not a dataset in a format on the class path, which has "
                    + ALL.stream().map(Format::name).toList()
                    + (ALL.stream().anyMatch(format -> format.name().equals("HDF5"))
                            ? ""
                            : ". HDF5 needs org.jadios:engine-hdf5"));
        });
    }

    /** Returns the format to write: the named one, else that of the dataset to continue, else the file name's. */
    static Format toWrite(StoragePath dataset, Optional<String> engine, boolean append) {
        Optional<Format> present = find(dataset);
        String name = dataset.name().toLowerCase(Locale.ROOT);
        Format format = engine.map(Formats::named)
                .or(() -> present.filter(unused -> append))
                .orElseGet(() -> named(name.endsWith(".h5") || name.endsWith(".hdf5") ? "HDF5" : "BP5"));
        if (present.isPresent() && !present.get().equals(format)) {
            if (append || !format.canReplace(dataset)) {
                throw new UsageException("it holds a %s dataset, not %s. Remove it, convert it, or choose another name"
                        .formatted(present.get().name(), format.name()));
            }
        } else if (present.isEmpty() && !isFree(dataset) && !format.canReplace(dataset)) {
            throw new UsageException("it exists and is not a dataset, so it is left as it is");
        }
        return format;
    }

    /** Returns whether nothing would be lost at a path. */
    private static boolean isFree(StoragePath path) {
        FileStatus status = path.status();
        return status == null
                || switch (status.type()) {
                    case FILE -> status.size() == 0;
                    case FOLDER -> path.list().isEmpty();
                    case OTHER -> false;
                };
    }
}
