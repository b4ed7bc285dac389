package org.jadios.core;

import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.NotFoundException;
import org.jadios.UsageException;
import org.jadios.core.config.ConfigFile;
import org.jadios.core.config.IoConfig;
import org.jadios.core.engine.Failures;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The service behind {@link Adios#create}: it reads the configuration file, and creates the IOs that a program declares.
 */
public final class CoreProvider implements Adios.Provider {
    @Override
    public Adios create(Communicator comm, @Nullable Path configFile) {
        ConfigFile config = configFile == null
                ? null
                : ConfigFile.parse(configFile, Failures.fromRoot(comm, () -> ConfigFile.read(configFile)), comm.rank());
        return new Instance(comm, config, new HashMap<>());
    }

    @Override
    public Path path(URI location) {
        return StoragePath.of(location).toPath();
    }

    @Override
    public Path path(String url) {
        return StoragePath.ofUrl(url).toPath();
    }

    private record Instance(Communicator comm, @Nullable ConfigFile config, Map<String, AdiosIO> ios) implements Adios {
        @Override
        public synchronized AdiosIO declareIO(String name) {
            if (ios.containsKey(name)) {
                throw new UsageException("IO '" + name + "' is declared already: look it up with io()");
            }
            IoConfig ioConfig =
                    config == null ? new IoConfig(name, comm.rank(), Formats.all()) : config.io(name, Formats.all());
            AdiosIO io = new CoreIO(name, comm, ioConfig);
            ios.put(name, io);
            return io;
        }

        @Override
        public synchronized AdiosIO io(String name) {
            AdiosIO io = ios.get(name);
            if (io == null) {
                throw new NotFoundException(
                        "No IO '" + name + "' is declared. The declared ones are " + new TreeSet<>(ios.keySet()));
            }
            return io;
        }
    }
}
