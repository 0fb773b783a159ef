// The precompiled header of the window's tests.

#include <QAbstractItemModelTester>
#include <QTest>
#include <QtWidgets>

#include <Qsci/qsciscintilla.h>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
