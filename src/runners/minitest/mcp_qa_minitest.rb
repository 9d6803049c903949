# frozen_string_literal: true

# Tells mcp-qa how minitest's tests went, and selects them. It is prepended to Minitest's own methods.
module McpQaMinitest
  # JSON is loaded late, when Bundler has chosen its version.
  def self.read(name)
    require 'json'
    file = File.join(__dir__, name)
    JSON.parse(File.read(file, encoding: 'UTF-8')) if File.exist?(file)
  end

  def run(*)
    passed = super
    @mcp_qa ? @mcp_qa.finish(passed) : passed
  end

  # minitest reports as usual after an interrupt, which only this would not get past. Version 6 has the second name.
  %i[__run run_all_suites].each do |name|
    define_method(name) do |*given|
      is_exact = @mcp_qa && McpQaMinitest.read('settings.json')['is_exact']
      (is_exact ? McpQaMinitest.run_selection(@mcp_qa, *given) : super(*given)).tap { @mcp_qa&.complete = true }
    end
  end

  # Runs just the selected tests, in their order. With none, all are listed as skipped.
  def self.run_selection(follower, reporter, options)
    known = Minitest::Runnable.runnables.flat_map { |suite| suite.runnable_methods.sort.product([suite]) }
    selection = read('selection.json').map { |test| [test['names'].first, test['container']] }
    return known.each { |name, suite| follower.list(suite, name) } if selection.empty?

    by_names = known.to_h { |name, suite| [[name, suite.name], [name, suite]] }
    selection.map(&by_names).compact.chunk(&:last).each do |suite, tests|
      suite.define_singleton_method(:runnable_methods) { tests.map(&:first) }
      suite.send(suite.respond_to?(:run_suite) ? :run_suite : :run, reporter, options)
    end
  end

  def init_plugins(options)
    to_the_end = McpQaMinitest.read('settings.json')['to_the_end']
    options[:fail_fast] = false if to_the_end
    super.tap do
      reporter << (@mcp_qa = McpQaMinitest::Follower.new(reporter, to_the_end))
      selection = McpQaMinitest.read('selection.json')
      McpQaMinitest.narrow(options, selection) if selection
    end
  end

  def self.narrow(options, selection)
    names = selection.map { |test| "#{test['container']}##{test['names'].first}" }
    # Version 6 has the second name.
    options[:filter] = options[:include] = /\A#{Regexp.union(names)}\z/
    # A few tests would miss SimpleCov's threshold. It checks that only in the process that it names here.
    SimpleCov.pid = nil if defined?(SimpleCov) && SimpleCov.respond_to?(:pid=)
  end

  # One of the run's reporters.
  class Follower
    attr_writer :complete

    def initialize(reporters, to_the_end)
      @reporters = reporters
      @to_the_end = to_the_end
      @tests = []
      @lock = Mutex.new
      write({})
    end

    def start; end

    def prerecord(*); end

    def passed?
      true
    end

    def report
      @ended = true
    end

    def synchronize(&block)
      @lock.synchronize(&block)
    end

    def record(result)
      classname = text(result.klass)
      name = text(result.name)
      selector = { container: classname, names: [name], shared_code: "#{classname} #{result.source_location}" }
      @tests << { classname: classname, name: name, selector: selector, result: describe(result) }
    end

    def list(suite, name)
      test = suite.new(name)
      test.failures << Minitest::Skip.new
      record(Minitest::Result.from(test))
    end

    # Returns whether minitest is to exit with 0, which it also does where only tests failed.
    def finish(passed)
      failed = @tests.any? { |test| test[:result][:status] == 'failed' }
      held = !passed && failed && @to_the_end && !other_verdict?
      left_out = 'a reporter fails minitest too' if failed && other_verdict?
      left_out = 'minitest stopped early' unless @complete
      write(ended: @ended == true, tests: @tests, held_back_code: held, left_out: left_out,
            own_files: ['coverage', 'test/reports'])
      held || passed
    end

    private

    # Those that count the failed tests have no verdict of their own.
    def other_verdict?
      @reporters.reporters.any? do |other|
        !other.passed? && !other.is_a?(Minitest::StatisticsReporter) && !other.class.name.to_s.include?('Delegate')
      end
    end

    def describe(result)
      failure = result.failure
      status = result.skipped? ? 'skipped' : 'failed'
      error = failure.respond_to?(:error) ? failure.error : failure
      trace = Minitest.filter_backtrace(error&.backtrace || []).join("\n")
      { status: failure ? status : 'passed', seconds: result.time, message: text(error&.message),
        trace: failure ? text("#{error.class}: #{error.message}\n#{trace}") : '' }
    end

    # JSON refuses bytes that are not UTF-8.
    def text(value)
      value.to_s.dup.force_encoding('UTF-8').scrub
    end

    def write(notes)
      File.write(File.join(__dir__, 'results', "#{Process.pid}.notes"), JSON.generate(notes))
    end
  end
end

# Loading minitest here would pass Bundler by, so this waits until the program has.
TracePoint.new(:end) do |point|
  next unless defined?(Minitest) && Minitest.equal?(point.self) && Minitest.respond_to?(:init_plugins)

  point.disable
  Minitest.singleton_class.prepend(McpQaMinitest)
end.enable
