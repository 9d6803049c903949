# frozen_string_literal: true

require 'qa'

Minitest.after_run { abort 'planned failure outside any test' if ENV['QA_EXTRA'] == '1' }

# The test that runs last.
class SecondTest < Minitest::Test
  # Classes are shuffled, but parallel ones follow the others, so `last` runs last.
  parallelize_me!

  def test_last
    step('last')
  end
end
