// Running a command, and what comes of it. The GIL is released for all that takes time.

#include <atomic>
#include <mutex>

#include <pybind11/stl.h>

#include "bindings.hpp"
#include "command.hpp"
#include "mapacc/workflow/mask_pool.hpp"
#include "outputs.hpp"

namespace mapacc::python {
namespace {

/// A report, with what it takes to save it later. It holds no input.
struct Outcome {
  Report report;
  std::optional<Axis> rows;
  std::vector<std::string> inputs;  ///< The files that it must never replace.

  [[nodiscard]] std::string render(const std::string& format, bool all, bool warnings) const {
    const ReportFormat& chosen = cli::format_named(format);
    require_format(chosen);
    return chosen.render(report, {.all = all, .rows = rows.value_or(Axis::kMap), .warnings = warnings});
  }

  void require_format(const ReportFormat& format) const {
    if (report.document || format.name == "json" || (format.name == "csv" && report.csv)) return;
    throw UsageError(report.csv
                         ? "a result that was pickled has its JSON and CSV, but no report. Save that first."
                         : "a partial has no report. Merge it first.");
  }
};

class Job {
 public:
  Job(const cli::Command& command, bool picture)
      : request_{.command = &command, .returns = true, .picture = picture} {}

  template <class Value>
  void add(const std::string& option, const Value& value) {
    option.empty() ? request_.add_operand(value)
                   : request_.add(*cli::option_named(*request_.command, option), value);
  }
  void protect(const std::vector<std::string>& paths) {
    std::ranges::copy(paths, std::back_inserter(request_.inputs));
  }
  [[nodiscard]] const cli::Request& request() const { return request_; }

  Outcome run() {
    request_.check_operands();
    request_.choose_destinations();
    cli::Outputs outputs(request_, host_);
    request_.outputs = &outputs;
    const auto follow = [this](double share) {
      done = share;
      return !cancelled;
    };
    Report report = request_.command->run(request_, {request_.threads, follow});
    if (cancelled) throw Cancelled();
    outputs.write(report);
    return {std::move(report), request_.options.rows, outputs.inputs()};
  }

  /// Writes an earlier result to this job's outputs.
  void save(const Outcome& outcome) {
    request_.options.rows = outcome.rows;
    protect(outcome.inputs);
    request_.choose_destinations();
    for (const cli::Destination& destination : request_.destinations)
      outcome.require_format(*destination.format);
    cli::Outputs(request_, host_).write(outcome.report);
  }

  std::atomic<double> done = 0;
  std::atomic<bool> cancelled = false;

 private:
  cli::Request request_;
  cli::Host host_;
};

/// A MaskPool for any thread, whose images Python can store.
class Pool {
 public:
  using Cell = std::tuple<std::optional<Code>, std::optional<Code>, std::uint64_t>;
  using Images = std::vector<std::pair<std::string, std::vector<Cell>>>;
  using Chip = std::tuple<std::string, const RasterSource*, const RasterSource*>;

  explicit Pool(const Job& job) : request_(job.request()), pool_(request_.options) {}

  /// Adds all or, where one is refused, none.
  void count(const std::vector<Chip>& chips) {
    const std::scoped_lock lock(mutex_);
    std::vector<ImageCounts> counted;
    for (const auto& [name, prediction, label] : chips)
      counted.emplace_back(pool_.count(*prediction, *label)).name = name;
    for (const ImageCounts& image : counted) pool_.add(image);
  }

  Images images() {
    const std::scoped_lock lock(mutex_);
    Images all;
    for (const auto& [name, cells] : pool_.images()) {
      all.emplace_back().first = name;
      for (const auto& [map, reference, pixels] : cells)
        all.back().second.emplace_back(map, reference, pixels);
    }
    return all;
  }

  void extend(const Images& more) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [name, cells] : more) {
      ImageCounts image{name};
      for (const auto& [map, reference, pixels] : cells) image.cells.push_back({map, reference, pixels});
      pool_.add(image);
    }
  }

  std::size_t size() {
    const std::scoped_lock lock(mutex_);
    return pool_.size();
  }

  [[nodiscard]] NamedValues options() const { return options_set(request_.options); }

  Outcome assess() {
    const std::scoped_lock lock(mutex_);
    return {report_of(pool_.assess()), request_.options.rows, request_.inputs};
  }

 private:
  cli::Request request_;
  MaskPool pool_;
  std::mutex mutex_;
};

py::list shown_each(const std::vector<std::string>& messages) {
  py::list texts;
  for (const std::string& message : messages) texts.append(shown(message));
  return texts;
}

py::list warnings_of(const Outcome& outcome) {
  py::list warnings;
  for (const Warning& warning : outcome.report.warnings)
    warnings.append(py::make_tuple(warning.code, shown(warning.text), cli::kind_of(warning)));
  return warnings;
}

/// Python's pickle holds the JSON and any CSV, as a report is drawn from the library's own types.
py::tuple state_of(const Outcome& outcome) {
  py::list inputs;
  for (const std::string& path : outcome.inputs) inputs.append(py::bytes(path));
  return py::make_tuple(py::bytes(outcome.report.json()),
                        py::bytes(outcome.report.csv ? outcome.report.csv() : ""), inputs);
}

Outcome outcome_from(const py::tuple& state) {
  Outcome outcome{.inputs = state[2].cast<std::vector<std::string>>()};
  outcome.report.json = [json = state[0].cast<std::string>()] { return json; };
  if (py::len(state[1]) > 0) outcome.report.csv = [csv = state[1].cast<std::string>()] { return csv; };
  return outcome;
}

py::bytes rendered(const Outcome& outcome, const std::string& format, bool all, bool warnings) {
  std::string text;
  {
    const py::gil_scoped_release release;
    text = outcome.render(format, all, warnings);
  }
  return text;
}

}  // namespace

void bind_jobs(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> no_gil;
  py::class_<Outcome>(module, "Outcome")
      .def("warnings", warnings_of)
      .def("failures", [](const Outcome& outcome) { return shown_each(outcome.report.failures); })
      .def("misses", [](const Outcome& outcome) { return shown_each(outcome.report.misses); })
      .def("has_report", [](const Outcome& outcome) { return outcome.report.document != nullptr; })
      .def("render", rendered)
      .def(py::pickle(&state_of, &outcome_from));
  py::class_<Job>(module, "Job")
      .def(py::init<const cli::Command&, bool>())
      .def("add", &Job::add<std::string>)
      .def("add", &Job::add<RasterSource>, py::keep_alive<1, 3>())
      .def("add", &Job::add<FeatureTable>, py::keep_alive<1, 3>())
      .def("protect", &Job::protect)
      .def("run", &Job::run, no_gil)
      .def("save", &Job::save, no_gil)
      .def("done", [](const Job& job) { return job.done.load(); })
      .def("cancel", [](Job& job) { job.cancelled = true; });
  py::class_<Pool>(module, "Pool")
      .def(py::init<const Job&>(), py::keep_alive<1, 2>())
      .def("count", &Pool::count, no_gil)
      .def("images", &Pool::images, no_gil)
      .def("extend", &Pool::extend, no_gil)
      .def("size", &Pool::size, no_gil)
      .def("options", &Pool::options)
      .def("assess", &Pool::assess, no_gil);
}

}  // namespace mapacc::python
