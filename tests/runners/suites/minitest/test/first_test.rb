# frozen_string_literal: true

require 'qa'

# The first four tests.
class FirstTest < Minitest::Test
  def self.test_order
    :alpha
  end

  def test_steady
    step('steady')
  end

  def test_flaky
    step('flaky')
  end

  def test_flaky_too
    step('steady_too')
  end

  define_method('test_awkward a+b (c) [d] {e} *? ^$ | \\ / "q" \'r\' ; & # , café') { step('awkward') }
end
