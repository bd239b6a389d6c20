// The benchmark's limit: status changes on flat arrays that are built in advance and cannot grow. It keeps
// no descriptions, no forward edges, no queue of ready tasks and nothing that a retry would need.
//
// Reads 32-bit integers: the numbers of tasks, edges and changes, the new status, then a case's `starts`,
// `dependencies` and ids. Writes a line "<processor ns> <bytes held>", then one status byte for each task.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace {

using Ints = std::vector<int32_t>;
enum class Status : uint8_t { Blocked, Ready, InProgress, Succeeded, Failed };

Ints read(size_t count) {
  Ints values(count);
  if (std::fread(values.data(), sizeof(int32_t), count, stdin) != count) std::exit(1);
  return values;
}

struct List {
  std::vector<Status> status;
  Ints pending, first, dependents, queue;

  List(int32_t size, const Ints& starts, const Ints& dependencies)
      : status(size + 1), pending(size + 1), first(size + 2), dependents(dependencies.size()), queue(size) {
    for (int32_t on : dependencies) first[on + 1]++;
    for (int32_t id = 1; id <= size; id++) first[id + 1] += first[id];
    Ints free = first;
    for (int32_t id = 1; id <= size; id++) {
      pending[id] = starts[id + 1] - starts[id];
      status[id] = pending[id] == 0 ? Status::Ready : Status::Blocked;
      for (int32_t at = starts[id]; at < starts[id + 1]; at++) dependents[free[dependencies[at]]++] = id;
    }
  }

  void succeed(int32_t id) {
    status[id] = Status::Succeeded;
    for (int32_t edge = first[id], end = first[id + 1]; edge < end; edge++) {
      const int32_t dependent = dependents[edge];
      if (--pending[dependent] == 0 && status[dependent] == Status::Blocked) status[dependent] = Status::Ready;
    }
  }

  void fail(int32_t root) {
    status[root] = Status::Failed;
    queue[0] = root;
    for (size_t taken = 0, added = 1; taken < added; taken++) {
      const int32_t id = queue[taken];
      for (int32_t edge = first[id], end = first[id + 1]; edge < end; edge++) {
        const int32_t dependent = dependents[edge];
        if (status[dependent] != Status::Blocked) continue;
        status[dependent] = Status::Failed;
        queue[added++] = dependent;
      }
    }
  }

  size_t bytes() const {
    return status.size() + sizeof(int32_t) * (pending.size() + first.size() + dependents.size() + queue.size());
  }
};

}  // namespace

int main() {
  const Ints head = read(4);
  const int32_t size = head[0];
  const Ints starts = read(size + 2), dependencies = read(head[1]), ids = read(head[2]);
  const bool failing = static_cast<Status>(head[3]) == Status::Failed;

  for (const bool warm : {false, true}) {
    List list(size, starts, dependencies);
    const std::clock_t start = std::clock();
    for (int32_t id : ids) failing ? list.fail(id) : list.succeed(id);
    const double time = 1e9 * (std::clock() - start) / CLOCKS_PER_SEC;
    if (!warm) continue;
    std::printf("%.0f %zu\n", time, list.bytes());
    std::fwrite(list.status.data() + 1, 1, size, stdout);
  }
}
