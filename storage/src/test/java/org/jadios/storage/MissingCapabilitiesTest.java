package org.jadios.storage;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jadios.UnsupportedException;
import org.jadios.storage.Storage.Capability;
import org.jadios.tests.memory.InMemoryStorage;
import org.junit.jupiter.api.Test;

/** The storage contract on a storage that can only list and create files. */
class MissingCapabilitiesTest extends InMemoryStorageTest {
    @Override
    StoragePath folder() {
        return new InMemoryStorage(Set.of(Capability.LIST, Capability.CREATE)).path(FOLDER.toUri());
    }

    @Test
    void whatAStorageDoesNotImplementIsRefusedByName() {
        // A path that has only the methods which the interface leaves abstract.
        StoragePath path = (StoragePath) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {StoragePath.class},
                (proxy, method, arguments) -> method.isDefault()
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : method.invoke(folder(), arguments));
        Map<ThrowingCallable, Capability> calls = Map.of(
                path::list,
                Capability.LIST,
                path::create,
                Capability.CREATE,
                path::delete,
                Capability.CREATE,
                () -> path.replaceIfUnchanged(null, bytes("")),
                Capability.CONDITIONAL_REPLACE,
                () -> path.renameTo(path),
                Capability.RENAME,
                path::openOutput,
                Capability.WRITE_IN_PLACE,
                path::openTemporary,
                Capability.WRITE_IN_PLACE,
                path::tryLock,
                Capability.LOCK);
        calls.forEach((call, capability) -> assertThatThrownBy(call)
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll(capability.name(), "'memory'", FOLDER.toString()));
    }
}
