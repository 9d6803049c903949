<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="shop" tests="3" failures="0" errors="0" skipped="0" time="0.987" timestamp="2026-03-06T09:00:00Z">
    <testcase classname="tests.test_auth" name="test_login" time="0.112"/>
    <testcase classname="tests.test_cart" name="test_add_item" time="0.041"/>
    <testcase classname="tests.test_checkout" name="test_card_payment" time="0.834"/>
  </testsuite>
</testsuites>
